/* The lists are from each launcher's own option parser, its `--help` or its manual. */
#include "entry/launcher_table.h"

#include "entry/package_spec.h"

static const char npm_valued[] =
    "-c --call -w --workspace -C --prefix --registry --reg --cache --userconfig --globalconfig"
    " --loglevel --logs-dir --logs-max --node-options --script-shell --shell --proxy --https-proxy"
    " --noproxy --cafile --ca --cert --key --scope --tag --before --min-release-age --omit"
    " --include --install-strategy --fetch-retries --fetch-timeout --fetch-retry-mintimeout"
    " --fetch-retry-maxtimeout --maxsockets --otp --os --cpu --libc --user-agent --npm -n"
    " --node-arg --dir --reporter --allow-build --cwd --filter -F";

static const char uv_valued[] =
    "-p --python --with-editable --with-requirements -c --constraints --constraint -b"
    " --build-constraints --build-constraint --overrides --override --env-file --index"
    " --default-index -i --index-url --extra-index-url -f --find-links --index-strategy"
    " --keyring-provider -P --upgrade-package --reinstall-package --refresh-package --resolution"
    " --prerelease --fork-strategy --exclude-newer --exclude-newer-package --link-mode -C"
    " --config-setting --config-settings --config-settings-package --no-build-isolation-package"
    " --no-build-package --no-binary-package --no-sources-package --cache-dir --color"
    " --allow-insecure-host --trusted-host --directory --project --config-file --python-preference"
    " --python-platform --torch-backend --preview-features --extra --no-extra --group"
    " --no-group --only-group --package";

static const char pipx_valued[] = "--python -i --index-url --pip-args --backend";

static const char docker_valued[] =
    "-a --attach --add-host --annotation --blkio-weight --blkio-weight-device --cap-add --cap-drop"
    " --cgroup-parent --cgroupns --cidfile --cpu-count --cpu-percent --cpu-period --cpu-quota"
    " --cpu-rt-period --cpu-rt-runtime -c --cpu-shares --cpus --cpuset-cpus --cpuset-mems"
    " --detach-keys --device --device-cgroup-rule --device-read-bps --device-read-iops"
    " --device-write-bps --device-write-iops --dns --dns-option --dns-search --domainname"
    " --entrypoint -e --env --env-file --expose --gpus --group-add --health-cmd --health-interval"
    " --health-retries --health-start-interval --health-start-period --health-timeout -h"
    " --hostname --ip --ip6 --ipc --isolation --kernel-memory -l --label --label-file --link"
    " --link-local-ip --log-driver --log-opt --mac-address -m --memory --memory-reservation"
    " --memory-swap --memory-swappiness --mount --name --net --network --network-alias"
    " --oom-score-adj --pid --pids-limit --platform -p --publish --pull --restart --runtime"
    " --security-opt --shm-size --stop-signal --stop-timeout --storage-opt --sysctl --tmpfs"
    " --ulimit -u --user --userns --uts -v --volume --volume-driver --volumes-from -w --workdir"
    " --context -H --host --config --log-level"
    /* Podman's own. */
    " --arch --os --variant --authfile --cgroups --cgroup-conf --conmon-pidfile --decryption-key"
    " --env-merge --unsetenv --gidmap --uidmap --subgidname --subuidname --group-entry"
    " --passwd-entry --hostuser --image-volume --init-path --personality --pidfile --pod"
    " --pod-id-file --preserve-fds --requires --retry --retry-delay --sdnotify --secret --systemd"
    " --timeout --tz --umask --connection --url";

static const char compose_valued[] =
    "-f --file -p --project-name --project-directory --profile --env-file --ansi --progress -e "
    "--env"
    " --env-from-file -l --label --name -u --user -w --workdir --entrypoint --cap-add --cap-drop -v"
    " --volume --publish --pull --index --context -H --host";

static const char node_valued[] =
    "-r --require --import --loader --experimental-loader -C --conditions -e --eval -p --print "
    "--run"
    " --env-file --env-file-if-exists --input-type --title --disable-warning --dns-result-order"
    " --unhandled-rejections --watch-path --inspect-port --tsconfig";

static const char remote_valued[] =
    "--header --header-file --header-command --header-command-timeout --transport --protocol --host"
    " --bind-host --callback-path --auth-success-url --auth-timeout --connect-timeout "
    "--body-timeout"
    " --headers-timeout --ping-interval --static-oauth-client-metadata --static-oauth-client-info"
    " --client-metadata-url --token-endpoint --authorization-server --resource --authorize-param"
    " --ignore-tool";

static const char proxy_valued[] =
    "--transport --client-id --client-secret --token-url --cwd --log-level --named-server-config"
    " --port --host --sse-port --sse-host --expose-header --allow-origin --verify-ssl";

static const char npm_proxy_valued[] =
    "--apiKey --connectionTimeout --corsAddAllowedHeader --endpoint --eventStoreMaxEvents --host"
    " --gracefulShutdownTimeout --keepAliveTimeout --maxBodySize --port --requestTimeout --server"
    " --sessionIdleTimeout --sseEndpoint --sslCa --sslCert --sslKey --streamEndpoint"
    " --upstreamProtocol";

static const mcps__sources npm_sources = {
    "registry.npmjs.org", "--registry --reg",
    "npm_config_registry yarn_registry yarn_npm_registry_server bun_config_registry",
    "--userconfig --globalconfig", "npm_config_userconfig npm_config_globalconfig"};

static const mcps__sources pypi_sources = {
    "pypi.org", "--index --default-index -i --index-url --extra-index-url -f --find-links",
    "uv_index uv_default_index uv_index_url uv_extra_index_url uv_find_links pip_index_url"
    " pip_extra_index_url pip_find_links",
    "--with-editable --with-requirements --overrides --override --config-file --pip-args",
    "uv_config_file uv_override pip_config_file"};

#define OPERAND(kind) MCPS__OPERAND_##kind

#define NPM(names)                                                                                 \
    OPERAND(PACKAGE), npm_valued,                                                                  \
        .registry = "npm", .read_spec = mcps__read_npm_spec, .sources = &npm_sources,              \
        .naming = (names), .holding = "--no --no-install --offline --before",                      \
        .local = "-c --call", .needs_operand = true, .expands_home = true

#define PYPI .registry = "PyPI", .read_spec = mcps__read_pypi_spec, .sources = &pypi_sources

#define UV(kind)                                                                                   \
    OPERAND(kind), uv_valued, PYPI, .adding = "-w --with", .holding = "--offline --exclude-newer", \
                                    .refused = "-y --yes", .folders = "--directory --project",     \
                                    .needs_operand = true

#define CONTAINER(kind, options)                                                                   \
    OPERAND(kind), options, .takes_clusters = true, .detaching = "-d --detach",                    \
                            .needs_operand = true

#define DOCKER(kind)                                                                               \
    CONTAINER(kind, docker_valued),                                                                \
        .opening_input = "-i --interactive", .passing = "-e --env --env-merge",                    \
        .passing_all = "--env-file --env-host", .relaying = "-H --host --url",                     \
        .own_variables =                                                                           \
            "DOCKER_ PODMAN_ CONTAINER XDG_ BUILDKIT_ COLIMA_ REGISTRY_AUTH_ DBUS_ SSH_"

#define IMAGE DOCKER(IMAGE), .registry = "container", .read_spec = mcps__read_image_spec

#define TASK(quiet)                                                                                \
    OPERAND(TASK), npm_valued, .silencing = "-s --silent " quiet, .expands_home = true

static const mcps__launcher launchers[] = {
    {"npx", "", NPM("-p --package")},
    {"npm", "exec", NPM("--package"), .reads_past_operand = true},
    {"npm", "x", NPM("--package"), .reads_past_operand = true},
    {"npm", "run", TASK("--loglevel"), .reads_past_operand = true},
    {"npm", "run-script", TASK("--loglevel"), .reads_past_operand = true},
    {"npm", "start", TASK("--loglevel"), .reads_past_operand = true},
    {"pnpx", "", NPM("--package")},
    {"pnpm", "dlx", NPM("--package")},
    {"pnpm", "exec", OPERAND(PROGRAM), npm_valued, .expands_home = true},
    {"pnpm", "run", TASK("--reporter")},
    {"yarn", "dlx", NPM("-p --package")},
    {"yarn", "run", TASK("")},
    {"bunx", "", NPM("-p --package")},
    {"bun", "x", NPM("-p --package")},
    {"bun", "run", OPERAND(FILE), "--cwd --env-file -r --preload -F --filter",
     .foreign_files = ".py"},
    {"bun", "", OPERAND(FILE), "--cwd --env-file -r --preload -e --eval", .foreign_files = ".py"},
    {"deno", "run", OPERAND(PACKAGE), "-c --config --import-map --cert --location --seed --ext",
     .registry = "npm", .read_spec = mcps__read_deno_spec, .sources = &npm_sources,
     .holding = "--cached-only --frozen", .foreign_files = ".py", .needs_operand = true},
    {"node tsx", "", OPERAND(FILE), node_valued, .local = "-e --eval -p --print --run",
     .foreign_files = ".py .jar .exe", .refused = "-y", .needs_operand = true},

    {"uvx", "", UV(PACKAGE), .naming = "--from"},
    {"uv", "tool run", UV(PACKAGE), .naming = "--from"},
    {"uv", "run", UV(PROGRAM)},
    {"uv", "", OPERAND(OTHER), uv_valued, .foreign_files = ".py"},
    {"pipx", "run", OPERAND(PACKAGE), pipx_valued, PYPI, .naming = "--spec", .adding = "--with",
     .local = "--path", .needs_operand = true},
    {"python python3", "", OPERAND(FILE), "-W -X", .local = "-c -m",
     .foreign_files = ".js .mjs .cjs .ts .jar .exe", .takes_clusters = true, .refused = "-y",
     .needs_operand = true},

    {"docker", "run", IMAGE, .terminal = "-t --tty"},
    {"docker", "container run", IMAGE, .terminal = "-t --tty"},
    {"docker", "exec", DOCKER(PLACE), .hides_image = true, .terminal = "-t --tty"},
    {"docker", "container exec", DOCKER(PLACE), .hides_image = true, .terminal = "-t --tty"},
    /* Podman only warns that there is no terminal. */
    {"podman", "run", IMAGE},
    {"podman", "container run", IMAGE},
    {"nerdctl finch", "run", IMAGE},
    {"podman", "exec", DOCKER(PLACE), .hides_image = true},
    {"docker-compose podman-compose", "", OPERAND(OTHER), compose_valued, .hides_image = true},
    {"docker podman", "compose run", CONTAINER(PLACE, compose_valued), .hides_image = true},
    {"docker podman", "compose exec", CONTAINER(PLACE, compose_valued), .hides_image = true},
    {"docker podman", "compose up", OPERAND(OTHER), compose_valued, .never_speaks_stdio = true,
     .hides_image = true},
    {"docker podman", "start", OPERAND(OTHER), .hides_image = true},
    {"docker", "mcp", OPERAND(OTHER), .hides_image = true},

    {"sh bash zsh dash ksh fish", "", OPERAND(FILE), "-o -O --rcfile --init-file",
     .takes_clusters = true, .scripting = "-c", .is_wrapper = true, .needs_operand = true},
    {"cmd", "", OPERAND(PROGRAM), .takes_slashes = true, .ignores_case = true,
     .scripting = "/c /k /r", .is_wrapper = true, .joins = true},
    {"powershell pwsh", "", OPERAND(FILE),
     "-ExecutionPolicy -ex -ep -WorkingDirectory -wd -InputFormat -OutputFormat -WindowStyle -w"
     " -ConfigurationName -SettingsFile -EncodedCommand -e -ec",
     .ignores_case = true, .scripting = "-Command -c", .is_wrapper = true, .joins = true,
     .expands_home = true},
    {"env", "", OPERAND(PROGRAM), "-u --unset -C --chdir", .scripting = "-S --split-string",
     .is_wrapper = true},
    {"exec nohup call sudo", "", OPERAND(PROGRAM), "-u --user -g --group", .is_wrapper = true},
    {"nice time command setsid stdbuf cross-env", "", OPERAND(PROGRAM), "-n -i -o -e",
     .is_wrapper = true},
    /* Its operand is a duration, and the command follows that as it follows the host of `ssh`. */
    {"timeout", "", OPERAND(PLACE), "-k --kill-after -s --signal", .is_wrapper = true},
    {"wsl", "", OPERAND(PROGRAM), "-d --distribution --distribution-id -u --user --cd --shell-type",
     .joins = true, .direct = "-e --exec", .is_wrapper = true, .passing_variable = "WSLENV",
     .own_variables = "WSL", .expands_home = true},
    {"ssh", "", OPERAND(PLACE), "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w",
     .takes_clusters = true, .joins = true, .closing_input = "-n -N -f", .passing = "-o",
     .passing_all = "-F", .relaying = "-J -o", .own_variables = "SSH LC_ LANG KRB5 DISPLAY",
     .needs_operand = true, .expands_home = true},

    {"mcp-remote", "", OPERAND(ADDRESS), remote_valued, .reads_past_operand = true,
     .transports = "http-first sse-first http-only sse-only", .needs_operand = true},
    {"mcp-proxy", "", OPERAND(OTHER), npm_proxy_valued, .only_from = "npm", .serves_operand = true,
     .never_speaks_stdio = true},
    {"mcp-proxy", "", OPERAND(ADDRESS), proxy_valued, "-H --headers -e --env --named-server",
     .reads_past_operand = true, .serves_operand = true, .transports = "sse streamablehttp"},
    {"supergateway", "", OPERAND(OTHER), "--sse --streamableHttp --stdio --header --oauth2Bearer",
     .reads_past_operand = true, .reaching = "--sse --streamableHttp", .serving = "--stdio"},
};

const mcps__launcher *mcps__launcher_at(size_t index)
{
    return index < MCPU_COUNT(launchers) ? &launchers[index] : NULL;
}
