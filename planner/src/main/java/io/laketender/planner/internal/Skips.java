package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import io.laketender.core.report.Skip;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects the fragments that a plan leaves alone, by reason. */
final class Skips {
  private final Map<String, List<Long>> idsByReason = new LinkedHashMap<>();

  void add(String reason, Fragment fragment) {
    idsByReason.computeIfAbsent(reason, unused -> new ArrayList<>()).add(fragment.id());
  }

  void addAll(String reason, List<Fragment> fragments) {
    fragments.forEach(fragment -> add(reason, fragment));
  }

  List<Skip> toList() {
    return idsByReason.entrySet().stream()
        .map(entry -> new Skip(entry.getKey(), entry.getValue()))
        .toList();
  }
}
