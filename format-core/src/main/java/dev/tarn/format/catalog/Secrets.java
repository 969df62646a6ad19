package dev.tarn.format.catalog;

import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps a catalog's credentials out of the messages of drivers and servers that we pass on. */
public final class Secrets {
  private static final String WORDS = "password|pwd|secret|token|credential|authorization";
  private static final Pattern SECRET_KEY = Pattern.compile("(?i).*(" + WORDS + ").*");
  private static final Pattern IN_ADDRESS =
      Pattern.compile("(?i)(?:" + WORDS + ")=([^&;]+)|//[^/:@]*:([^/]+)@");

  private final Set<String> values = ConcurrentHashMap.newKeySet();

  /** Finds the secrets among these options, also inside addresses. */
  public Secrets(Map<String, String> options) {
    options.forEach(
        (key, value) -> {
          if (isSecret(key)) {
            add(value);
            // Servers quote the last part of "Bearer token" and of "id:secret".
            add(value.substring(value.indexOf(' ') + 1));
            add(value.substring(value.indexOf(':') + 1));
          }
          for (Matcher found = IN_ADDRESS.matcher(value); found.find(); ) {
            add(found.group(found.group(1) == null ? 2 : 1));
          }
        });
  }

  /** Adds a secret that was learnt later, such as a token. */
  public void add(String secret) {
    if (!secret.isEmpty()) {
      values.add(secret);
    }
  }

  private static boolean isSecret(String key) {
    return SECRET_KEY.matcher(key).matches() && !key.endsWith("enabled");
  }

  public String hideIn(@Nullable String text) {
    String hidden = String.valueOf(text);
    for (String secret :
        values.stream().sorted(Comparator.comparingInt(String::length).reversed()).toList()) {
      hidden = hidden.replace(secret, "***");
    }
    return hidden;
  }

  /** The failure, to be chained as a cause, unless it or a cause of its own quotes a secret. */
  public @Nullable Throwable safeCause(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (!hideIn(cause.toString()).equals(cause.toString())) {
        return null;
      }
    }
    return failure;
  }
}
