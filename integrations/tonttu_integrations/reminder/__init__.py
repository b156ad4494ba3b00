"""Timers, reminders and schedules. None of it needs a model, but for a scheduled prompt."""

from tonttu.dialog.turn import Phrasebook
from tonttu.integration import Scope
from tonttu.ports.courier import Courier
from tonttu.ports.prompt import AfterTurn

from .actions import offer_actions
from .book import Book
from .finding import Finder
from .outbox import Outbox
from .spoken.answering import Sentences


async def setup(scope: Scope, _: object) -> None:
    finder = Finder(scope)
    outbox = Outbox(scope, finder)
    book = Book(scope, outbox)
    offer_actions(scope, book)
    scope.provide(Courier, outbox)
    scope.provide(AfterTurn, AfterTurn(finder.note))
    scope.provide(Phrasebook, Sentences(scope, book))
