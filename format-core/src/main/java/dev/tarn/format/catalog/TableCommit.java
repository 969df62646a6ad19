package dev.tarn.format.catalog;

import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Requirement;
import java.util.List;

/**
 * What a commit asks of one table. With no changes it only asserts that the table has not moved,
 * which is how a transaction protects the tables that it read.
 *
 * @param base the version the changes were made for, as the catalog gave it; if it is staged, the
 *     commit creates the table
 * @param requirements for catalogs that apply the changes on a server; the others require all of
 *     {@code base} to be current
 */
public record TableCommit(Table base, List<Requirement> requirements, List<Change> changes) {
  public TableCommit {
    requirements = List.copyOf(requirements);
    changes = List.copyOf(changes);
  }

  /** A commit with the requirements that its changes imply. */
  public static TableCommit of(Table base, List<Change> changes) {
    return new TableCommit(
        base, Requirement.of(base.isStaged() ? null : base.metadata(), changes), changes);
  }
}
