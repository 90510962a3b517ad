"""`builder init`: reads a project, plans its image, and writes a spec that locks."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from builder.catalog.images import ImageDefinition
from builder.catalog.names import SPEC_FILE
from builder.host.http import BadAnswer
from builder.host.network import NetworkSettings
from builder.lock.conflict import SpecConflict
from builder.lock.index import open_index
from builder.lock.source_record import SourceRecord
from builder.lock.unbuilt import source_records
from builder.project.dependencies import NO_PARTS, Dependencies, OptionalParts
from builder.project.find import read_project, root_of
from builder.support.errors import BadInput, BuilderError, Unavailable
from builder.support.secrets import without_secrets
from builder.support.waiting import Waiting
from builder.workflows.init.attempt import Outcome, attempt
from builder.workflows.init.compiling import compiling_packages, likely_sources
from builder.workflows.init.gpu_packages import with_their_libraries
from builder.workflows.init.history import History
from builder.workflows.init.mend import lock_or_mend
from builder.workflows.init.offline import plan_offline
from builder.workflows.init.own_packages import local_paths, search_path
from builder.workflows.init.pins import differences
from builder.workflows.init.plan import Plan, make_plan
from builder.workflows.init.project import Project, understand
from builder.workflows.init.record import Asked, Record, left_out_notes
from builder.workflows.init.save import Origin, refuse_to_overwrite, save_lock_of, save_spec
from builder.workflows.init.system import with_system_packages
from builder.workflows.init.write import whole_spec
from builder.workflows.lock_notes import lock_notes


@dataclass(frozen=True)
class InitOptions:
    as_of: date | None = None
    only: Sequence[str] = ()
    """The frameworks for the GPU."""
    parts: OptionalParts = NO_PARTS
    output: Path | None = None
    force: bool = False
    lock: bool = True


@dataclass(frozen=True)
class InitResult:
    plan: Plan
    spec_path: Path
    written: list[Path]
    """The spec, the files that it names, and its lock and Dockerfiles if it has them."""
    is_locked: bool
    compiles: list[str]
    files_used: list[Path]
    files_left: list[Path]


def init_project(project: Path, options: InitOptions, say: Callable[[str], None]) -> InitResult:
    """Write the spec, and its lock, for a project's folder or for one of its files."""
    spec_path = _spec_path(project, options.output)
    with Waiting(say).shown() as waiting:
        waiting.step(f"Reading {project}")
        found = read_project(project, options.parts)
        # Before the index is asked, which takes a while.
        refuse_to_overwrite(spec_path, options.force)
        origin = Origin(project, found.source, _record_of(found, project, spec_path, options))
        local = local_paths(found, root_of(project), spec_path.parent)
        env = search_path(found, root_of(project), local)
        outcome, records = _Planning(options, spec_path, local, env, waiting).run(found)

    plan = with_system_packages(outcome.plan, outcome.lock, records)
    compiles = compiling_packages(found, plan, outcome.lock, records)
    if outcome.lock:
        notes = lock_notes(ImageDefinition(spec_path), outcome.lock)
    else:
        notes = [f"These compile CUDA code, and get nvcc for that: {', '.join(compiles)}."] if compiles else []
    written = save_spec(plan, spec_path, origin, options.force)
    failure = outcome.failure
    if outcome.lock:
        plan = replace(plan, cuda=outcome.lock.stack.cuda)
        notes += differences(found, outcome.lock)
        try:
            written += save_lock_of(ImageDefinition(spec_path), outcome.lock)
        except BadInput as error:
            failure = str(error)
    if failure:
        notes.append(f"Not locked: {failure}")
    plan = replace(plan, notes=[without_secrets(note) for note in dict.fromkeys(plan.notes + notes)])
    is_locked = bool(outcome.lock) and not failure
    return InitResult(plan, spec_path, written, is_locked, compiles, found.files, found.files_left)


def _record_of(found: Dependencies, project: Path, spec_path: Path, options: InitOptions) -> Record:
    return Record(
        format=1,
        extras=options.parts.extras,
        groups=options.parts.groups,
        frameworks=tuple(options.only),
        asked=Asked.of(found, project, spec_path.parent),
        left_out=left_out_notes(found),
    )


def _spec_path(project: Path, output: Path | None) -> Path:
    target = output or root_of(project)
    is_folder = target.is_dir() or not target.suffix
    return target / SPEC_FILE if is_folder else target


@dataclass(frozen=True)
class _Planning:
    """The steps that need the package index."""

    options: InitOptions
    spec_path: Path
    local: list[str]
    env: dict[str, str]
    waiting: Waiting

    def run(self, found: Dependencies) -> tuple[Outcome, list[SourceRecord]]:
        options = self.options
        network = NetworkSettings.of_host()
        plan = None
        try:
            with open_index(network) as index:
                history = History(index)
                self.waiting.step("Asking the package index")
                project = understand(deepcopy(found), options.as_of, history, options.lock)
                plan = self._plan(project, history)
                outcome = self._lock(plan, project, history) if options.lock else Outcome(plan)
                if not outcome.lock:
                    return outcome, likely_sources(outcome.plan, history)
                everywhere = network.with_indexes(outcome.plan.indexes, outcome.plan.find_links)
                return outcome, source_records(outcome.lock.added, everywhere) if outcome.lock.added else []
        except SpecConflict as conflict:
            raise BadInput(conflict.summary, conflict.reason, where=found.source) from None
        except BadAnswer:
            raise
        except Unavailable as error:
            plan = plan or self._with_own_code(plan_offline(deepcopy(found), options.as_of, options.only))
            return Outcome(plan, failure=_unreachable(error)), []

    def _plan(self, project: Project, history: History) -> Plan:
        return self._with_own_code(make_plan(project, self.options.only, history))

    def _with_own_code(self, plan: Plan) -> Plan:
        return replace(plan, local=self.local, env=self.env)

    def _lock(self, plan: Plan, project: Project, history: History) -> Outcome:
        def try_to_lock(draft: Plan) -> Outcome:
            self.waiting.step(f"Resolving on Python {draft.python} as of {draft.as_of}")
            return attempt(draft, ImageDefinition(self.spec_path, whole_spec(draft)), history.index.network)

        try:
            outcome = lock_or_mend(project, plan, lambda each: self._plan(each, history), try_to_lock, history)
            self.waiting.step("Reading GPU packages")
            return with_their_libraries(outcome, try_to_lock, history.index.network)
        except BadAnswer:
            raise
        except Unavailable as error:
            return Outcome(plan, failure=_unreachable(error))


def _unreachable(error: BuilderError) -> str:
    cause = error.details[0].strip() if error.details else ""
    return f"{error.summary} ({cause.rstrip('.')}). `builder lock` tries again, and says more."
