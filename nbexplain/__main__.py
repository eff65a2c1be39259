from nbexplain.cli import main

main()
