from tonttu.cli import main

main()
