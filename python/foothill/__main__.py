from foothill_command import main

main()
