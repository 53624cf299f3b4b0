from clew.cli.main import main

main()
