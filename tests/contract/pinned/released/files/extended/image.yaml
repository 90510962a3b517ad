format: 1
frameworks:
  tensorflow: 2.90.0
python: "3.12"
as_of: 2026-02-01
apt: [git]
pip: [tqdm]
requirements: more.txt
constraints: [six<2]
env: {GREETING: hello}
labels: {team: vision}
copy: {more.txt: /app}
workdir: /app
run: [echo done]
user: trainer
