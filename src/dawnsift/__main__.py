from dawnsift.cli import main

main()
