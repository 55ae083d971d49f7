"""From the text of each query to what is searched for: its name, its other forms and its parts."""

from linker.index import identifiers
from linker.index.own_terms import EVERY_CONCEPT
from linker.kinds.table import kind_of
from linker.linking.batch import Batch, Query, Scope
from linker.linking.explain import Reason
from linker.linking.options import LONGEST_MENTION
from linker.linking.prepare import items
from linker.linking.prepare.abbreviations import Definitions
from linker.linking.prepare.composites import splits_of
from linker.linking.prepare.spans import type_by_form
from linker.linking.resources import Resources
from linker.linking.unique import UniqueNames
from linker.text.cells import is_missing, unwrapped
from linker.text.denials import is_denied
from linker.text.keys import plain


def prepare(batch: Batch, resources: Resources, unique_names: UniqueNames) -> None:
    prepared: list[Query] = []
    for scope, mentions in batch.by_scope():
        reader = _Reader(resources, scope, unique_names)
        queries = reader.read_all(mentions)
        asides = [query for rules in resources.all_rules for query in rules.asides(queries)]
        prepared += queries + reader.read_all(asides)
    batch.queries = prepared


class _Reader:
    """Reads the queries of one scope."""

    def __init__(self, resources: Resources, scope: Scope, unique_names: UniqueNames) -> None:
        self._resources, self._unique_names = resources, unique_names
        self._definitions = scope.document and Definitions(scope.document, scope.mentions, resources)

    def read_all(self, queries: list[Query]) -> list[Query]:
        """Return the queries, each after the items that it lists."""
        read = []
        for query in queries:
            self._read(query, may_split=True)
            read += [*self.read_all(list(query.parts)), query] if query.parts else [query]
        return read

    def _read(self, query: Query, may_split: bool) -> None:
        """Leave a query with a `name` to search for, or else `identified`, a list or refused."""
        if len(query.text) > LONGEST_MENTION:
            query.refusal = Reason.TOO_LONG
            return
        if query.scope.is_alone and query.may_be_unique and self._unique_names.settle(query, query.text):
            return
        query.name = plain(unwrapped(query.text)) if query.scope.is_alone else query.text
        terms = self._resources.own_terms
        if terms and terms.bars(query.name, EVERY_CONCEPT):
            query.name, query.refusal = "", Reason.BLOCKED
            return
        if not (terms and self._is_users(query)):
            self._read_name(query, may_split)
        if self._definitions and query.name:
            query.forms = self._definitions.forms(query)
        elif query.name not in ("", query.text) and not (query.refusal or query.splits):
            self._unique_names.settle(query, query.name)

    def _is_users(self, query: Query) -> bool:
        """A user's name is a name, whatever it looks like. But "no aspirin" is not their `NO-aspirin`."""
        terms, entry, name = self._resources.own_terms, self._resources.entry, query.name
        claims = terms.claims(name) if terms else ()
        claimed = (entry(id_) for id_, own in claims if own.lower() == name.lower() or not is_denied(name))
        return any(query.type in (None, each.type) for each in claimed if each)

    def _read_name(self, query: Query, may_split: bool) -> None:
        resources, is_alone = self._resources, query.scope.is_alone
        if is_alone and not query.type:
            query.type = type_by_form(query.name, resources)
        if is_alone and is_missing(query.name):
            query.refusal = Reason.MISSING
        for rules in resources.rules[query.type]:
            rules.prepare(query)
        is_ranked = kind_of(query.type).is_ranked
        if is_ranked and query.identified is None:
            # In prose, "D123456" may be anything: only an identifier that is there counts.
            found = identifiers.resolve(resources.index, query.name, query.type, numbers=is_alone)
            query.identified = found if is_alone else found or None
        if not (query.refusal or query.identified is not None or query.name.isalnum()):
            self._take_apart(query, may_split)
        if query.is_list or query.identified is not None or not is_ranked or query.refusal is Reason.MISSING:
            query.name = ""

    def _take_apart(self, query: Query, may_split: bool) -> None:
        """Read what may be more than one name: a list, an entry with its dose, a denial, a composite."""
        resources, is_ranked = self._resources, kind_of(query.type).is_ranked
        is_name = is_ranked and items.is_name(query.name, query.type, query.view, resources.lexicon)
        if may_split and not is_name and (listed := items.listed(query, resources)):
            query.parts, query.is_list = [query.further(item, query.type) for item in listed], True
        elif is_ranked:
            if not is_name:
                is_name = items.drop_extras(query, resources)
            if not is_name and is_denied(query.name):
                query.refusal = Reason.DENIED
            query.splits = splits_of(query, is_name) if may_split else ()
            for part in (part for split in query.splits for part in split):
                self._read(part, may_split=False)
