package dev.tarn.format.metadata;

import java.io.Serializable;
import java.util.List;

/** A table's or view's name within its catalog. */
public record TableName(List<String> namespace, String name) implements Serializable {
  public TableName {
    namespace = List.copyOf(namespace);
  }

  /** The namespace's levels, then the table's own name. */
  public static TableName of(String... parts) {
    return new TableName(List.of(parts).subList(0, parts.length - 1), parts[parts.length - 1]);
  }

  @Override
  public String toString() {
    return namespace.isEmpty() ? name : String.join(".", namespace) + "." + name;
  }
}
