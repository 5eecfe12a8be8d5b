"""`nomicbot playground`."""

from typing import Annotated

import typer

from bot.cli.app import app


@app.command()
def playground(
    game: Annotated[
        str,
        typer.Argument(
            metavar="[PACK or CASE FILE]",
            help="A sample to start afresh (fights, challenges, raids, mines, votes, house or dynasty), "
            "or a case to go on from.",
        ),
    ] = "fights",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 takes any free one.")] = 8642,
) -> None:
    """Try the bot in your browser, on an embedded blog and wiki."""
    from bot.web.playground.server import HOST, first_visit, open_server

    visit = first_visit(game)
    server = open_server(visit, port)
    if len(visit.cases) > 1:
        print(f'This is the first of {len(visit.cases)} cases in the file. The others are under "Choose a game".')
    print(f"The playground is at http://{HOST}:{server.port}/ (Ctrl+C stops it).", flush=True)
    server.serve_forever()
