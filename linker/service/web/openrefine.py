"""The addresses of the Reconciliation Service API 0.2."""

import hmac
from functools import partial
from html import escape
from typing import Any
from urllib.parse import parse_qsl, quote

import msgspec
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from linker.appearance import address_of
from linker.errors import InputError
from linker.kinds.table import TYPES
from linker.service.web.coding import decoded
from linker.service.web.reconciliation import type_entry
from linker.service.web.transport import JSON, Transport, read_body

ROOT = "/reconcile"
PAGES = ("/preview", "/view")
_SUGGESTED = ("entity", "type", "property")
_BATCH_SIZE = 100
_MOST_SHOWN = 6


class Reconciler:
    """OpenRefine sends no token. A server that has one also answers at a secret address, made from it."""

    def __init__(self, transport: Transport, token: str | None) -> None:
        self._transport = transport
        self._key = hmac.new(token.encode(), b"reconcile", "sha256").hexdigest()[:32] if token else ""
        self.path = f"{ROOT}-{self._key}" if token else ROOT

    def routes(self) -> list[Route]:
        asked = ["/properties", *(f"/suggest/{kind}" for kind in _SUGGESTED)]
        return [
            route
            for root in (ROOT, ROOT + "-{key}")
            for route in (
                *(Route(path, self._endpoint, methods=["GET", "POST"]) for path in (root, f"{root}/")),
                *(Route(root + path, partial(self._ask, f"reconcile{path}")) for path in asked),
                Route(f"{root}/preview", self._preview),
                Route(f"{root}/view", self._view),
            )
        ]

    def _has_key(self, request: Request) -> bool:
        given = request.path_params.get("key", "")
        return bool(self._key) and hmac.compare_digest(given.encode(errors="replace"), self._key.encode())

    def _authorize(self, request: Request, name: str) -> None:
        if not self._has_key(request):
            self._transport.authorize(request, name)

    async def _endpoint(self, request: Request) -> Response:
        fields = dict(request.query_params)
        if "callback" in fields:
            raise InputError("JSONP would let any web site call this server: use OpenRefine 3.3 or later")
        if request.method != "POST" and not fields.keys() & {"queries", "extend"}:
            return await self._manifest(request)
        self._authorize(request, "reconcile")
        fields |= parse_qsl((await read_body(request)).decode(errors="replace"))
        if "extend" in fields:
            name, data = "reconcile/extend", fields["extend"].encode()
        elif "queries" in fields:
            queries = decoded(fields["queries"], msgspec.Raw)
            name, data = "reconcile", msgspec.json.encode({"queries": queries})
        else:
            raise InputError("send a form with the field `queries` or `extend`")
        return Response(await self._transport.call(request, name, data), media_type=JSON)

    async def _manifest(self, request: Request) -> Response:
        """It is open to all, as the specification asks, but the names of a user's own types are not."""
        is_open = self._has_key(request) or not self._key
        if "key" in request.path_params:
            self._authorize(request, "reconcile")
        url = f"{request.url.scheme}://{request.url.netloc}{self.path if is_open else ROOT}"
        manifest: dict[str, Any] = {
            "versions": ["0.2"],
            "name": "linker: genes, diseases, chemicals, species, cell lines and variants",
            "identifierSpace": "https://bioregistry.io/",
            "schemaSpace": "http://www.w3.org/2004/02/skos/core#Concept",
            "defaultTypes": [type_entry(type_) for type_ in TYPES],
            "batchSize": _BATCH_SIZE,
            "view": {"url": url + "/view?id={{id}}"},
            "preview": {"url": url + "/preview?id={{id}}", "width": 420, "height": 170},
            "suggest": {
                kind: {"service_url": url, "service_path": f"/suggest/{kind}"} for kind in _SUGGESTED
            },
            "extend": {
                "propose_properties": {"service_url": url, "service_path": "/properties"},
                "property_settings": [],
            },
        }
        if is_open:
            types = await self._transport.call(request, "reconcile/suggest/type", b"")
            manifest["defaultTypes"] = msgspec.json.decode(types)["result"]
        else:
            manifest["authentication"] = {"type": "apiKey", "in": "header", "name": "Authorization"}
        return JSONResponse(manifest)

    async def _ask(self, name: str, request: Request) -> Response:
        self._authorize(request, name)
        data = msgspec.json.encode(dict(request.query_params))
        return Response(await self._transport.call(request, name, data), media_type=JSON)

    async def _preview(self, request: Request) -> Response:
        about = msgspec.json.decode((await self._ask("reconcile/preview", request)).body)
        rows = "".join(
            f"<dt>{escape(name)}</dt><dd>{escape('; '.join(values[:_MOST_SHOWN]))}</dd>"
            for name, values in about["facts"].items()
            if values
        )
        name = escape(about["name"])
        return HTMLResponse(
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{name}</title>'
            f"<style>{PREVIEW_STYLE}</style><h1>{name}</h1><dl>{rows}</dl></html>"
        )

    async def _view(self, request: Request) -> Response:
        id_ = request.query_params.get("id", "")
        return RedirectResponse(address_of(id_) or f"preview?id={quote(id_, safe='')}", 302)


# OpenRefine puts previews in a sandbox, where a style sheet would count as another site's request.
PREVIEW_STYLE = (
    "body{font:13px/1.4 system-ui,sans-serif;margin:8px;background:#fff;color:#1c2430}"
    "h1{font-size:15px;margin:0}dl{display:grid;grid-template-columns:auto 1fr;gap:2px 10px;margin:6px 0}"
    "dt{color:#566070}dd{margin:0}"
)
