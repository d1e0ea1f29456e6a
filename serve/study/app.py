"""The routes of a study. A page is given only what a rater may see."""

import secrets
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import Depends, FastAPI, Form, HTTPException, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader

from corpora.dialogue import person
from evaluation.blind.study import SCALES, Answer, Study

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'",
    "Referrer-Policy": "no-referrer",
}
_Rater = Annotated[str, Query(max_length=200)]


def build(study: Study) -> FastAPI:
    app, design = FastAPI(openapi_url=None), study.design
    templates = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)

    def admit(secret: str) -> None:
        if not secrets.compare_digest(secret.encode(), design.secret.encode()):
            raise HTTPException(404, "ask for the study's whole address")

    def page(**shown: Any) -> HTMLResponse:
        about = {"kind": design.kind, "total": len(design.items), "scales": SCALES}
        html = templates.get_template("page.html").render(about | shown)
        return HTMLResponse(html, headers=_HEADERS)

    @app.get("/{secret}")
    def ask(secret: str, rater: _Rater = "") -> HTMLResponse:
        admit(secret)
        if not person(rater):
            return page()
        order, done = design.order(person(rater)), study.answered(person(rater))
        position = next((n for n, item in enumerate(order) if item not in done), None)
        if position is None:
            return page(rater=rater, finished=True)
        item = design.items[order[position]]
        shown = {"choices": design.choices} if design.kind == "who" else {"speaker": item.speaker}
        return page(rater=rater, position=position, context=item.context, reply=item.reply, **shown)

    @app.post("/{secret}")
    def answer(
        secret: str,
        rater: _Rater,
        position: Annotated[int, Form(ge=0, lt=len(design.items))],
        values: Annotated[dict[str, str], Depends(_fields)],
    ) -> RedirectResponse:
        admit(secret)
        name, asked = person(rater), design.questions
        if not name or any(values.get(key, "") not in map(str, asked[key]) for key in asked):
            raise HTTPException(422, "go back, and answer every question")
        item = design.order(name)[position]
        study.record([Answer(name, item, key, int(values[key])) for key in asked])
        return RedirectResponse(f"?{urlencode({'rater': rater})}", status_code=303)

    return app


async def _fields(request: Request) -> dict[str, Any]:
    return dict(await request.form())
