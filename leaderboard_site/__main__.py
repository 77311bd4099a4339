from leaderboard_site.cli import main

main()
