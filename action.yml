name: guild
description: Check a pull request or a push for secrets, scope, evidence and loosened rules, by the policy of its base.
branding:
  icon: shield
  color: gray-dark

inputs:
  range:
    description: The commits to check, as BASE..TIP. By default they follow from the event.
    required: false
  verify:
    description: Whether to also run the base's verify.command on the tip, which must be checked out.
    default: "false"
  sarif:
    description: A file to write SARIF to, in place of the report in the log.
    required: false
  program:
    description: A guild that is already installed. By default the action builds its own, which needs Go 1.21 or later.
    required: false

runs:
  using: composite
  steps:
    - name: Build guild
      if: inputs.program == ''
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOTOOLCHAIN: auto
        # The job's settings are for its own code, such as -mod=vendor or another platform.
        GOFLAGS: -buildvcs=false
        GOWORK: "off"
        GOOS: ""
        GOARCH: ""
      run: go build -C "$GITHUB_ACTION_PATH" -trimpath -o "$RUNNER_TEMP/guild-action/" ./cmd/guild

    # Values reach the script only through its environment, so a branch's name stays text.
    - name: Check the commits
      shell: bash
      env:
        GUILD_RANGE: ${{ inputs.range }}
        GUILD_VERIFY: ${{ inputs.verify }}
        GUILD_SARIF: ${{ inputs.sarif }}
        GUILD_PROGRAM: ${{ inputs.program }}
        GUILD_TIP: ${{ github.event.pull_request.head.sha || github.sha }}
        GUILD_QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        GUILD_BEFORE: ${{ github.event.before }}
        GUILD_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        if [ -n "$GITHUB_BASE_REF" ]; then
          base=refs/remotes/origin/$GITHUB_BASE_REF
        elif [ -n "$GUILD_QUEUE_BASE" ]; then
          base=$GUILD_QUEUE_BASE
        elif [ "$GITHUB_REF" = "refs/heads/$GUILD_DEFAULT_BRANCH" ] && [ -n "$GUILD_BEFORE" ]; then
          base=$GUILD_BEFORE
        else
          # A branch's own last push is no base: it could have loosened the policy.
          base=refs/remotes/origin/$GUILD_DEFAULT_BRANCH
        fi
        case $GUILD_VERIFY in
          true) action=claim ;;
          false) action=commit ;;
          *) echo "guild: the input verify must be true or false" >&2; exit 2 ;;
        esac
        check=("${GUILD_PROGRAM:-$RUNNER_TEMP/guild-action/guild}" guard --action "$action" --range "${GUILD_RANGE:-$base..$GUILD_TIP}")
        if [ -z "$GUILD_SARIF" ]; then
          exec "${check[@]}"
        fi
        # Written afterwards, so that the file is not in the work tree while the command runs.
        status=0
        report=$("${check[@]}" --sarif) || status=$?
        printf '%s\n' "$report" > "$GUILD_SARIF"
        exit "$status"
