package io.laketender.planner.internal;

import io.laketender.core.plan.Fragment;
import io.laketender.core.report.Skip;
import java.util.ArrayList;
import java.util.List;

/** Collects the fragments that a plan leaves alone, by reason. */
final class Skips {
  private final List<Skip> skips = new ArrayList<>();

  void add(String reason, Fragment fragment) {
    add(reason, fragment, false);
  }

  void add(String reason, Fragment fragment, boolean blocked) {
    skips.add(new Skip(reason, List.of(fragment.id()), blocked));
  }

  void addAll(String reason, List<Fragment> fragments) {
    fragments.forEach(fragment -> add(reason, fragment));
  }

  List<Skip> toList() {
    return Skip.merged(skips);
  }
}
