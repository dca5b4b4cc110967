# Part of scripts/galaxy: starts a Slurm of one node, as Galaxy's user and on loopback only.

# Slurm listens on the address of the machine's name.
host=$(hostname -s)
[[ $(getent ahostsv4 "$host") == 127.* ]] || { echo "$host is not a loopback address in /etc/hosts" >&2; exit 1; }

user=$(stat -c %U "$run")
mkdir -p "$run"/slurm/{state,spool}
head -c 128 /dev/urandom | install -m 600 /dev/stdin "$run/slurm/munge.key"
sed "s|/srv/galaxy|$run|g; s|@HOST@|$host|; s|@USER@|$user|; s|@CONTROL_PORT@|$((port + 1))|; s|@NODE_PORT@|$((port + 2))|" \
    "$project/scripts/galaxy-server/slurm.conf" >"$SLURM_CONF"
chown -R "$user" "$run/slurm"

echo "Starting Slurm; its logs are in $run"
start_server munge munged --foreground --key-file slurm/munge.key --socket "$run/slurm/munge.socket" \
    --pid-file slurm/munge.pid --seed-file slurm/munge.seed
await_server munge test -S "$run/slurm/munge.socket"
start_server slurmctld slurmctld -D
start_server slurmd slurmd -D
node_is_idle() { [[ $(sinfo --noheader --format %t) == idle ]]; }
await_server slurmd node_is_idle
