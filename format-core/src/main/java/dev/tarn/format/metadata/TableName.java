package dev.tarn.format.metadata;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/** A table's or view's name within its catalog. */
public record TableName(List<String> namespace, String name) implements Serializable {
  public TableName {
    namespace = List.copyOf(namespace);
  }

  /** The namespace's levels, then the table's own name. */
  public static TableName of(String... parts) {
    return new TableName(List.of(parts).subList(0, parts.length - 1), parts[parts.length - 1]);
  }

  /** The namespace's levels, then the table's own name. */
  public List<String> parts() {
    return Stream.concat(namespace.stream(), Stream.of(name)).toList();
  }

  /** Whether the names differ in nothing but letter case, which some catalogs ignore. */
  public boolean equalsIgnoreCase(TableName other) {
    return namespace.size() == other.namespace.size()
        && toString().equalsIgnoreCase(other.toString());
  }

  @Override
  public String toString() {
    return namespace.isEmpty() ? name : String.join(".", namespace) + "." + name;
  }
}
