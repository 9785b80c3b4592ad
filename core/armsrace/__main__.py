from armsrace._cli import main

main(prog_name="armsrace")
