"""The entry point. It keeps the collector off the libraries, which would slow start and exit."""

import gc


def main() -> None:
    gc.disable()
    from haulsight.cli import main as commands

    gc.freeze()
    gc.enable()
    commands.main()


if __name__ == "__main__":
    main()
