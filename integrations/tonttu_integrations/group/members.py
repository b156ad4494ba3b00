"""Who is in a group, where groups hold groups and may even hold each other."""

from collections.abc import Iterable, Iterator, Sequence

from tonttu.integration import Entity, Scope, State


class Group(Entity):
    scope: Scope
    members: Sequence[str]

    def within(self, entity_ids: Iterable[str], seen: set[str] | None = None) -> Iterator[str]:
        """These entities and all that they hold, each once."""
        seen = set() if seen is None else seen
        for entity_id in entity_ids:
            if entity_id not in seen:
                seen.add(entity_id)
                yield entity_id
                if isinstance(inner := self.scope.entities.get(entity_id), Group):
                    yield from self.within(inner.members, seen)

    def leaves(self) -> list[Entity]:
        """The available entities that an action on the group ends at."""
        entities = map(self.scope.entities.get, self.within(self.members))
        return [one for one in entities if one and one.available and not isinstance(one, Group)]

    def member_states(self) -> list[State]:
        """Without a member that holds this group: the two would keep each other on for ever."""
        sound = (one for one in self.members if self.entity_id not in self.within([one]))
        return list(filter(None, map(self.scope.states.get, sound)))
