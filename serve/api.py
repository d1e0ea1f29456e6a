"""The routes."""

import json

from fastapi import FastAPI, HTTPException, Request
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import JSONResponse
from ray import serve
from ray.serve.handle import DeploymentHandle
from starlette.exceptions import HTTPException as RoutingError

from corpora.errors import Pa3Error
from models.checking import validate
from models.classify.panel import find_label, first_of, subject
from models.lineup import Lineup
from models.messages import Personality, PersonalityRequest, RespondRequest, Task, check
from serve import replica_port

MAX_BODY_BYTES = 4 * 2**20


def build_api() -> FastAPI:
    api = FastAPI(openapi_url=None)
    # A web page cannot reach a loopback server by pointing its own host name at it.
    api.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])

    @api.exception_handler(Pa3Error)
    async def refuse(_: Request, error: Pa3Error) -> JSONResponse:
        return JSONResponse({"error": str(error)}, status_code=422)

    @api.exception_handler(RoutingError)
    async def fail(_: Request, error: RoutingError) -> JSONResponse:
        return JSONResponse({"error": error.detail}, status_code=error.status_code)

    return api


async def _body(request: Request) -> object:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(413, f"the body is larger than {MAX_BODY_BYTES} bytes")
    try:
        return json.loads(body)
    except ValueError, RecursionError:
        raise HTTPException(400, "the body is not valid JSON") from None


api = build_api()


@serve.deployment(name="ingress", max_ongoing_requests=100)
@serve.ingress(api)
class Ingress:
    async def __init__(  # type: ignore[misc]
        self,
        lineup: Lineup,
        response: DeploymentHandle | None,
        personality: DeploymentHandle | None,
        classifiers: DeploymentHandle | None,
    ) -> None:
        self.card, self.name, self.labels = lineup.card, lineup.name, lineup.labels
        self.write_reply, self.read_traits, self.panel = response, personality, classifiers
        replica_port.keep_on_node_address()
        for model in filter(None, (response, personality, classifiers)):
            await model.loaded.remote()

    @api.get("/healthz")
    async def health(self) -> JSONResponse:
        traits, speakers = (self.card.traits.labels, self.card.speakers) if self.card else ([], [])
        about = {"uses_trait": bool(traits), "traits": traits, "speakers": speakers}
        return JSONResponse({"status": "ok", "model": self.name, **about, "labels": self.labels})

    @api.post("/v1/personality")
    async def personality(self, request: Request) -> JSONResponse:
        asked = validate(PersonalityRequest, await _body(request))
        if self.card is None:
            assert self.panel
            return JSONResponse(first_of(await self.panel.profiles.remote(asked, subject(asked))))
        personality = await self._personality(task := check(asked, self.card))
        if self.panel:
            personality["profiles"] = await self.panel.profiles.remote(asked, task.example.speaker)
        return JSONResponse(personality)

    @api.post("/v1/respond")
    async def respond(self, request: Request) -> JSONResponse:
        if self.card is None or self.write_reply is None:
            raise HTTPException(404, f"{self.name} is a classifier; ask /v1/personality")
        asked = validate(RespondRequest, await _body(request))
        task, label = check(asked, self.card), asked.steer and find_label(asked.steer, self.labels)
        personality = await self._personality(task)
        texts = await self.write_reply.remote(task, personality["trait"])
        text = await self.panel.choose.remote(texts, label) if label and self.panel else texts[0]
        return JSONResponse({"text": text, **personality})

    async def _personality(self, task: Task) -> Personality:
        traits = await self.read_traits.remote(task) if self.read_traits else {}
        return task.personality(traits, self.name)
