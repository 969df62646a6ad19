package dev.tarn.format.catalog;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A catalog's namespaces. Each is a list of levels; the empty list is the root. */
public interface Namespaces {

  /** The namespaces directly under {@code parent}, by their full names. */
  List<List<String>> list(List<String> parent);

  /** The namespace's properties, if it exists. */
  Optional<Map<String, String>> find(List<String> namespace);

  /** Creates a namespace, or fails with {@code NAMESPACE_EXISTS}. */
  void create(List<String> namespace, Map<String, String> properties);

  /** Sets and removes properties. */
  void update(List<String> namespace, Map<String, String> updates, Collection<String> removals);

  /**
   * Drops a namespace that holds no table, view or namespace, else fails with {@code
   * NAMESPACE_NOT_EMPTY}. Returns whether it existed.
   */
  boolean drop(List<String> namespace);

  default boolean exists(List<String> namespace) {
    return namespace.isEmpty() || find(namespace).isPresent();
  }

  /** Fails with {@code NAMESPACE_NOT_FOUND} unless the namespace exists. */
  default void require(List<String> namespace) {
    if (!exists(namespace)) {
      throw CatalogErrors.noSuchNamespace(namespace);
    }
  }

  /** The namespace's properties, or a failure with {@code NAMESPACE_NOT_FOUND}. */
  default Map<String, String> properties(List<String> namespace) {
    return find(namespace).orElseThrow(() -> CatalogErrors.noSuchNamespace(namespace));
  }

  /** {@code root} itself and every namespace below it. */
  default List<List<String>> listRecursively(List<String> root) {
    List<List<String>> found = new ArrayList<>(List.of(root));
    for (int i = 0; i < found.size(); i++) {
      found.addAll(list(found.get(i)));
    }
    return found;
  }
}
