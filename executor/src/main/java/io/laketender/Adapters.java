package io.laketender;

import com.google.inject.Module;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the adapters' modules on the class path. */
final class Adapters {
  private Adapters() {}

  /** Other libraries list their modules under the same service, so only our own are taken. */
  static List<Module> withDiscovered(List<Module> given) {
    Set<Class<?>> replaced = given.stream().map(Module::getClass).collect(Collectors.toSet());
    Stream<Module> discovered =
        ServiceLoader.load(Module.class, Adapters.class.getClassLoader()).stream()
            .filter(provider -> provider.type().getName().startsWith("io.laketender."))
            .filter(provider -> !replaced.contains(provider.type()))
            .map(ServiceLoader.Provider::get);
    return Stream.concat(given.stream(), discovered).toList();
  }
}
