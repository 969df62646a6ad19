package dev.tarn.format.commit;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableCommit;
import java.util.List;
import java.util.ServiceLoader;

/**
 * Lets a module above this one take part in every commit, whatever makes it. Implementations are
 * found with {@link ServiceLoader}, and must cost nothing for tables that do not concern them.
 */
public interface CommitObserver {
  /** All that are on the class path. */
  List<CommitObserver> ALL =
      ServiceLoader.load(CommitObserver.class, CommitObserver.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  /** Sees a commit before it is published, and throws to refuse it. */
  void check(TableCommit commit);

  /** Follows a commit that has landed, and so must not throw. */
  void committed(Catalog catalog, Table table);

  /** The files that it has written into a table's folder, which go when the table is purged. */
  List<String> filesWrittenFor(Table table);
}
