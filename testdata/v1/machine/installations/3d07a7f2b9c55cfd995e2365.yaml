version: 1
path: /home/dev/project
git_dir: /home/dev/project/.git
