from gentool.cli.main import main

main()
