package dev.tarn.format.commit;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.write.UncommittedFiles;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * What the attempts of one commit share: the files they wrote, so that those of lost attempts can
 * be deleted, and the work that need not be done twice.
 */
final class Workspace {
  private final Table start;
  private final Set<String> written = ConcurrentHashMap.newKeySet();
  private final Set<String> inUse = ConcurrentHashMap.newKeySet();
  private final IdentityHashMap<Object, Map<Object, Object>> remembered = new IdentityHashMap<>();
  private Table loaded;
  private boolean riding;

  Workspace(Table start) {
    this.start = start;
    this.loaded = start;
  }

  /** The table as the writer knew it when it began. */
  Table start() {
    return start;
  }

  /** The table as the present attempt found it, before any step of this commit. */
  Table loaded() {
    return loaded;
  }

  /** Whether the present attempt is stacked on another writer's, to be published with it. */
  boolean isRiding() {
    return riding;
  }

  void beginAttempt(Table base, boolean ridesAlong) {
    riding = ridesAlong;
    loaded = base;
    inUse.clear();
  }

  /** Notes a file that this commit wrote, or is about to, and that the present attempt needs. */
  String uses(String path) {
    written.add(path);
    inUse.add(path);
    return path;
  }

  /** Returns what an earlier attempt computed for this very owner and an equal key, if one did. */
  @SuppressWarnings("unchecked")
  <T> T remember(Object owner, Object key, Supplier<T> compute) {
    Map<Object, Object> values = remembered.computeIfAbsent(owner, unused -> new HashMap<>());
    Object known = values.get(key);
    if (known == null) {
      known = compute.get();
      values.put(key, known);
    }
    return (T) known;
  }

  /** Deletes what only earlier attempts needed; call it once the last one has landed. */
  void deleteLeftovers() {
    written.removeAll(inUse);
    deleteEverything();
  }

  /** Deletes every file written; call it only when no attempt can have landed. */
  void deleteEverything() {
    written.forEach(path -> UncommittedFiles.delete(start.storage(), path));
  }
}
