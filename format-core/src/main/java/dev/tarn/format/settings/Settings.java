package dev.tarn.format.settings;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Finds the settings that a topic class declares. */
public final class Settings {
  private Settings() {}

  /** The class's public constants of type {@link Setting}, in the order they are declared. */
  public static List<Setting<?>> declaredIn(Class<?> topic) {
    List<Setting<?>> settings = new ArrayList<>();
    for (Field constant : topic.getFields()) {
      try {
        if (constant.getType() == Setting.class) {
          settings.add((Setting<?>) constant.get(null));
        }
      } catch (IllegalAccessException e) {
        throw new IllegalArgumentException(topic + " must be public", e);
      }
    }
    return settings;
  }
}
