from haulsight.cli.main import main

main()
