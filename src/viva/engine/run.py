"""What a workflow function is given. All that is slow, paid or changeable goes through here and into the log.

To resume, the function runs again from the top: recorded steps return at once, and it goes on to the first ones that
have no result. So a step of code may run twice if a kill comes before its record, and must then do no harm.
"""

import logging
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, get_type_hints

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import to_json

from viva.engine.agent_step import AgentStep
from viva.engine.audit import A, Check
from viva.engine.backends.base import Backend
from viva.engine.contexts import load_context, store_context
from viva.engine.events import Approved, Asked, Decided, Plan, Planned, Problem, Settled, Stepped, Terms
from viva.engine.log import RunLog
from viva.engine.stops import CannotResume, NeedsApproval, Paused, StepFailed, Waiting
from viva.workspace.errors import BadInput, VivaError, describe
from viva.workspace.files import WriteFailed, sha256
from viva.workspace.root import Workspace
from viva.workspace.settings import Settings

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")
Item = TypeVar("Item")
Options = TypeVar("Options", bound=BaseModel)
Work = Callable[Concatenate[Workspace, P], T]

# With a role, a schema and a repair, a context of this size still fits one file read of a coding agent.
_CONTEXT_LIMIT = 66_000
_CONTEXT_MARGIN = 12_000  # what a workflow may put around `context_chars` of source text


@dataclass(frozen=True)
class Consent:
    how: str
    changes: dict[str, str] = field(default_factory=dict)
    withdrawn: threading.Event = field(default_factory=threading.Event)  # once set, no further step begins


@dataclass(frozen=True)
class Passed(Generic[A]):
    """An answer that passed its audit, less the items in `dropped`."""

    answer: A
    dropped: list[Problem]


class _Place(threading.local):
    """The step that each thread came to last. In a branch, it tells which settings hold."""

    key = ""


class Run:
    def __init__(self, workspace: Workspace, log: RunLog, backend: Backend, consent: Consent | None) -> None:
        self.workspace = workspace
        self.log = log
        self._backend = backend
        self._consent = consent
        self._slots = threading.Semaphore(backend.concurrency)
        self._halted = threading.Event()
        self._place = _Place()
        self._reached = {"": ""}  # the last step of each paper or idea, and under "" of the run itself
        self._is_unapproved = False

    @property
    def settings(self) -> Settings:
        return Settings.model_validate(self._terms.settings)

    @property
    def can_search_web(self) -> bool:
        return self._terms.web_search

    @property
    def ancestors(self) -> list[str]:
        """The runs that this one is a branch of. Their files are not this run's to change."""
        return [fork.run for fork in self.log.started.forks]

    def inherits(self, key: str) -> bool:
        return self.log.started.inherits(key)

    def step(self, key: str, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Call `work(workspace, ...)` once in the life of the run. Its return annotation says how to read it back."""
        return self._step(key, work, args, kwargs, private=False)

    def private_step(self, key: str, work: Work[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """A step whose result holds papers' text, and so stays out of the log."""
        return self._step(key, work, args, kwargs, private=True)

    def ask(self, key: str, agent: str, schema: type[A], context: str, check: Check[A], web: bool = False) -> Passed[A]:
        """Have an agent answer from a fresh context. Raise `StepFailed` if no answer passes the audit.

        With `web`, its first attempt may search the web, if the run can.
        """
        self._reach(key)
        limit = max(_CONTEXT_LIMIT, self.settings.context_chars + _CONTEXT_MARGIN)
        if not 0 < len(context.strip()) <= limit and not self.inherits(key):
            raise StepFailed(f"The context of {key} has {len(context):,} characters, and must have 1 to {limit:,}.")
        step = AgentStep(self.log, self._backend, key, agent, schema, context, check, web and self.can_search_web)
        if begun := self.log.find(Asked, f"{key}/attempt-1"):
            self._expect(key, begun.input, step.input)
        if not (settled := self.log.find(Settled, key)):
            if self._is_unapproved:
                raise NeedsApproval
            with self._slots:
                self._check_not_halted()
                self.log.append(settled := step.settle())
        if settled.error:
            raise StepFailed(settled.error)
        return Passed(schema.model_validate(settled.answer), settled.dropped)

    def each(self, work: Callable[[Item], T], items: Iterable[Item]) -> list[T]:
        """Run independent branches side by side. One that waits for an answer holds up no other.

        An item with a `key` takes up the thread of that name.
        """

        def branch(item: Item) -> T | Waiting:
            self._place.key = self._reached.get(getattr(item, "key", ""), self._reached[""])
            try:
                return work(item)
            except Waiting as waiting:
                return waiting
            except Paused:
                self._halted.set()
                raise

        if self._backend.concurrency == 1:
            results = [branch(item) for item in items]
        else:
            results = self._in_threads(branch, list(items))
        if any(isinstance(result, Waiting) for result in results):
            raise Waiting
        return [result for result in results if not isinstance(result, Waiting)]

    def tell(self, key: str, text: str, verdict: str | None = None, subject: str | None = None) -> None:
        """Put on record something that code found or ruled."""
        self._reach(key)
        if self.log.append_once(Decided(key=key, text=text, verdict=verdict, subject=subject)):
            logger.info("%s: %s", key, text)

    def approval(self, options: Options, plan: Callable[[Workspace, Options], Plan], *, always: bool) -> Options:
        """Stop until the user approves the plan, and return the options as approved.

        Unless `always`, a job within the `approval_tokens` setting counts its request as the approval. A branch
        goes on until it would first ask an agent, and stops there.
        """
        if not (planned := self.log.find(Planned, "plan")):
            self.log.append(planned := Planned(key="plan", plan=self._narrowed(plan(self.workspace, options))))
        if not (approved := self.log.find(Approved, "plan")):
            is_small = not always and planned.plan.estimated_tokens <= self.settings.approval_tokens
            consent = self._consent or (Consent("request") if is_small else None)
            if not consent and self.ancestors:
                self._is_unapproved = True
                return options
            if not consent:
                raise NeedsApproval
            changed = _changed(options, consent.changes, planned.plan)
            final = plan(self.workspace, changed) if consent.changes else planned.plan
            self.log.append(approved := Approved(key="plan", how=consent.how, changes=consent.changes, plan=final))
        return _changed(options, approved.changes, planned.plan)

    def _narrowed(self, plan: Plan) -> Plan:
        if not (forks := self.log.started.forks):
            return plan
        bound = f"{forks[-1].story} Inherited steps are not asked again, so the estimate is an upper bound."
        return plan.model_copy(update={"values": {}, "bounds": [bound, *plan.bounds]})

    @property
    def _terms(self) -> Terms:
        return self.log.started.terms(self._place.key, after=True)

    def _reach(self, key: str) -> None:
        self._place.key = key
        self._reached[key.partition("/")[0] if "/" in key else ""] = key

    def _step(self, key: str, work: Callable[..., T], args: Any, kwargs: Any, private: bool) -> T:
        self._reach(key)
        result_type: TypeAdapter[T] = TypeAdapter(get_type_hints(work)["return"])
        given = sha256(to_json([args, kwargs]))

        def perform() -> Stepped:
            self._check_not_halted()
            settings = Settings.model_validate(self.log.started.terms(key).settings)
            try:
                result = work(replace(self.workspace, settings=settings), *args, **kwargs)
            except WriteFailed:
                raise
            except VivaError as error:
                return Stepped(key=key, input=given, error=str(error))
            if private:
                stored = store_context(self.log.folder, result_type.dump_json(result).decode())
                return Stepped(key=key, input=given, stored=stored)
            return Stepped(key=key, input=given, result=result_type.dump_python(result, mode="json"))

        if not (event := self.log.find(Stepped, key)):
            self.log.append(event := perform())
        self._expect(key, event.input, given)
        return self._result(self._restored(event, perform), result_type)

    def _restored(self, event: Stepped, perform: Callable[[], Stepped]) -> Stepped:
        if event.stored and load_context(self.log.folder, event.stored) is None:
            again = perform()
            if self.inherits(event.key):  # the text stayed with the original's owner, so what can be had here must do
                self.log.append(event := again)
        return event

    def _result(self, event: Stepped, result_type: TypeAdapter[T]) -> T:
        if event.error:
            raise StepFailed(event.error)
        if not event.stored:
            return result_type.validate_python(event.result)
        if (text := load_context(self.log.folder, event.stored)) is None:
            raise CannotResume(self.log.id, f"the text that step {event.key} read is gone, or has changed")
        return result_type.validate_json(text)

    def _in_threads(self, branch: Callable[[Item], T], items: list[Item]) -> list[T]:
        with ThreadPoolExecutor(self._backend.concurrency) as pool:
            try:
                return list(pool.map(branch, items))
            except BaseException:
                self._halted.set()  # calls that are under way are paid for, so they finish and are logged
                raise

    def _check_not_halted(self) -> None:
        if self._consent and self._consent.withdrawn.is_set():
            raise Paused("The viewer that approved this run was stopped.", "`viva next` goes on with it.")
        if self._halted.is_set():
            raise Waiting

    def _expect(self, key: str, recorded: str, given: str) -> None:
        if recorded != given and not self.inherits(key):
            raise CannotResume(
                self.log.id, f"step {key} was recorded with another input, probably by another Viva version"
            )


def _changed(options: Options, changes: dict[str, str], plan: Plan) -> Options:
    if unknown := changes.keys() - plan.values.keys():
        hint = f"Its values are: {', '.join(plan.values) or 'none'}."
        raise BadInput(f"The plan has no value `{min(unknown)}`.", hint)
    return checked_options(type(options), **options.model_dump() | changes)


def checked_options(options: type[Options], **values: Any) -> Options:
    try:
        return options.model_validate(values)
    except ValidationError as error:
        raise BadInput(f"A run can't take that value: {describe(error)}.") from error
