groups:
  - name: laketender
    rules:
      - alert: LaketenderDown
        expr: absent(laketender_polls_total)
        for: 10m
        annotations:
          summary: No watcher is being scraped.
      - alert: LaketenderNotPolling
        expr: time() - laketender_last_poll_timestamp_seconds > 6 * 3600
        for: 6h
        annotations:
          summary: "{{ $labels.instance }} has finished no poll for hours."
      - alert: LaketenderTableFailing
        expr: laketender_failing == 1
        for: 30m
        annotations:
          summary: "{{ $labels.id }} keeps failing; the log has the error."
      - alert: LaketenderWorkBlocked
        expr: laketender_blocked == 1
        for: 6h
        annotations:
          summary: "{{ $labels.id }} has {{ $labels.step }} work that cannot be done; inspect says why."
      - alert: LaketenderFallingBehind
        expr: min_over_time(laketender_fragments[1d]) > 5000 or min_over_time(laketender_unindexed_rows[1d]) > 1e6
        annotations:
          summary: "{{ $labels.id }} has been out of shape for a day; check the windows and the budget."
