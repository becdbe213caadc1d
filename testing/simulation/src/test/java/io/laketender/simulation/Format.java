package io.laketender.simulation;

import java.util.function.Function;

/** The table formats, each with the world that simulates it. */
enum Format {
  LANCE(LanceWorld::new),
  DUCKLAKE(LakeWorld::new);

  private final Function<World.Means, World> world;

  Format(Function<World.Means, World> world) {
    this.world = world;
  }

  World newWorld(World.Means means) {
    return world.apply(means);
  }
}
