package io.laketender.core.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.junit.jupiter.api.Test;

class ForwardingStoreTest {
  /** A default method that is not passed on would silently switch off what the store overrides. */
  @Test
  void declaresEveryMethodOfThePort() throws NoSuchMethodException {
    for (Method method : ObjectStore.class.getMethods()) {
      if (!Modifier.isStatic(method.getModifiers())) {
        assertThat(
                ForwardingStore.class
                    .getMethod(method.getName(), method.getParameterTypes())
                    .getDeclaringClass())
            .as(method.getName())
            .isEqualTo(ForwardingStore.class);
      }
    }
  }
}
