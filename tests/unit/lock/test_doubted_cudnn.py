from builder.catalog.images import find_one
from builder.lock.stack_choice import choose_stack
from builder.support.versions import release


def test_tensorflow_2_21_is_locked_with_a_cudnn_that_trains_unless_its_spec_names_another():
    lock = find_one("tf-2.21-*").current_lock()
    assert release(lock.stack.cudnn) >= (9, 24)
    assert choose_stack(lock.spec, lock.needs) == lock.stack
    assert choose_stack(lock.spec.model_copy(update={"cudnn": "9.3"}), lock.needs).cudnn == "9.3.0.75"
    earlier = find_one("tf-2.20-*").current_lock()
    assert choose_stack(earlier.spec, earlier.needs).cudnn == "9.3.0.75"
