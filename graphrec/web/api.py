"""The JSON routes. Ids are parameters and never part of the path, so that any text can be one."""

import time
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Response
from fastapi.security import HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from graphrec.explanation.reports import Report
from graphrec.recommender.answer import Answer, Row
from graphrec.recommender.recommender import Recommender
from graphrec.store.runs import list_runs
from graphrec.web import answers, questions
from graphrec.web.access import Access
from graphrec.web.headers import headers_of
from graphrec.web.service import Service

_Ask = Callable[[Recommender, Any], Answer]
_PROBLEMS: dict[int | str, dict[str, Any]] = {
    404: {"model": answers.Problem, "description": "An unknown user or item."},
    "4XX": {"model": answers.Problem, "description": "A wrong parameter, no token, or a limit passed."},
    503: {"model": answers.Problem, "description": "The database is away. Try again shortly."},
}


def api_routes(service: Service, access: Access) -> APIRouter:
    # The guard checks the token. This only declares it, which gives the docs their Authorize button.
    declared = [Depends(HTTPBearer(auto_error=False))] if access.needs_token else []
    router = APIRouter(responses=_PROBLEMS, dependencies=[*declared, Depends(questions.refuse_ignored)])

    async def rows(ask: _Ask, asked: questions.Question, response: Response) -> Answer:
        query = await service.query(asked)
        answer = await service.quickly(partial(ask, service.recommender(asked.method), query))
        response.headers.update(headers_of(answer.about))
        return answer

    async def reasons(
        report: Callable[[Recommender], Report], asked: questions.Question, response: Response
    ) -> Row:
        await service.find(asked.method)
        recommender = service.recommender(asked.method)
        response.headers.update(headers_of({"run": recommender.name}))
        return await service.patiently(lambda: report(recommender).as_dict())

    async def items(asked: questions.ForItems, response: Response, split: bool) -> Answer:
        found = await service.items(asked, split)
        response.headers.update(headers_of(found.about))
        return found

    @router.get(
        "/recommendations",
        tags=["Lists"],
        response_model=list[answers.ListedItem],
        response_model_exclude_unset=True,
    )
    async def recommendations(asked: Annotated[questions.ForItems, Query()], response: Response) -> Answer:
        """A user's best items, computed now. With no `user` it serves someone who is signing up."""
        return await items(asked, response, split=True)

    @router.post(
        "/recommendations",
        tags=["Lists"],
        response_model=list[answers.ListedItem],
        response_model_exclude_unset=True,
    )
    async def recommendations_from_body(asked: questions.ForItems, response: Response) -> Answer:
        """The same, for lists of ids that are too long for an address."""
        return await items(asked, response, split=False)

    @router.get("/related", tags=["Lists"], response_model=list[answers.RelatedItem])
    async def related(asked: Annotated[questions.ForRelated, Query()], response: Response) -> Answer:
        """The items that go with an item, computed now."""
        return await rows(Recommender.related_rows, asked, response)

    @router.get("/similar", tags=["Lists"], response_model=list[answers.Neighbour])
    async def similar(asked: Annotated[questions.ForPeople, Query()], response: Response) -> Answer:
        """A user's nearest neighbours. Private, blocked and distrusted people are never among them."""
        return await rows(Recommender.neighbour_rows, asked, response)

    @router.get("/suggestions", tags=["Lists"], response_model=list[answers.Neighbour])
    async def suggestions(asked: Annotated[questions.ForPeople, Query()], response: Response) -> Answer:
        """People to trust, whom the user does not trust yet. With no `user`, people to start with."""
        return await rows(Recommender.suggestion_rows, asked, response)

    @router.get("/explanation", tags=["Reasons"], response_model=answers.ItemReasons)
    async def explanation(asked: Annotated[questions.ForExplanation, Query()], response: Response) -> Row:
        """An item's score split into its `top` largest paths, and its rank or why it is absent."""

        def report(recommender: Recommender) -> Report:
            rules: dict[str, Any] = {"filters": asked.filter, "caps": asked.cap, "boosts": asked.boost}
            exclude = asked.split(service.graph.metadata).exclude
            return recommender.explain(
                asked.user, asked.item, top=asked.top, cut=asked.cut, exclude=exclude, **rules
            )

        return await reasons(report, asked, response)

    @router.get(
        "/paths", tags=["Reasons"], response_model=answers.PathReasons, response_model_exclude_unset=True
    )
    async def trust_paths(asked: Annotated[questions.ForPaths, Query()], response: Response) -> Row:
        """The paths behind a similarity or, with no `other`, how the user's trust spreads."""
        return await reasons(
            lambda model: model.paths(asked.user, asked.other, top=asked.top), asked, response
        )

    @router.get("/fans", tags=["Lists"], response_model=list[answers.Fan])
    async def fans(asked: Annotated[questions.ForFans, Query()], response: Response) -> Answer:
        """The people whom the user trusts and who like the item, closest first."""
        return await rows(Recommender.fan_rows, asked, response)

    async def found(search: Callable[..., Answer], asked: questions.ForSearch, response: Response) -> Answer:
        answer = await service.patiently(partial(search, asked.q, asked.top, asked.offset))
        response.headers.update(headers_of(answer.about))
        return answer

    @router.get("/users", tags=["Search"], response_model=list[answers.Person])
    async def users(asked: Annotated[questions.ForSearch, Query()], response: Response) -> Answer:
        """People by name or id, but nobody private. The header `Graphrec-Total` says how many there are."""
        return await found(service.graph.search_users, asked, response)

    @router.get("/items", tags=["Search"], response_model=list[answers.Item])
    async def titles(asked: Annotated[questions.ForSearch, Query()], response: Response) -> Answer:
        """The same for items that are not hidden, by title or id."""
        return await found(service.graph.search_items, asked, response)

    return router


def monitoring_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["Monitoring"])

    @router.get("/health", responses={503: _PROBLEMS[503]})
    async def health() -> answers.Health:
        """200 while the database answers and refreshes come in time, else 503. It needs no token."""
        await service.quickly(lambda: list_runs(service.graph.connection))
        (fresh_at, due_at), now = service.freshness(), time.time()
        if now > due_at:
            raise HTTPException(
                503,
                f"The graph was read {now - fresh_at:,.0f} s ago, and refreshes fail. The log says why.",
            )
        return answers.Health(status="ready", age_seconds=round(now - fresh_at, 1))

    @router.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        """Metrics in Prometheus's text format."""
        return Response(generate_latest(service.metrics), media_type=CONTENT_TYPE_LATEST)

    return router
