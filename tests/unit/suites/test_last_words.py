from builder.suites.probing import last_words


def test_dead_probe_is_quoted_by_its_exception():
    log = 'noise\nTraceback (most recent call last):\n  File "x", line 1\n    import y\nTypeError: why\n'
    assert last_words(log) == ["TypeError: why"]
