package dev.tarn.format.catalog.rest;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableCommit;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.Requirement;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.schema.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's part of a commit request, and how to recognise afterwards that it landed. */
record RestCommit(TableCommit commit) {

  TableName name() {
    return commit.base().name();
  }

  void writeFields(JsonGenerator out) throws IOException {
    CommitJson.writeName(out, "identifier", name());
    Json.writeList(out, "requirements", requirements(), CommitJson::writeRequirement);
    Json.writeList(out, "updates", changes(), CommitJson::writeChange);
  }

  boolean changesTable() {
    return commit.base().isStaged() || !commit.changes().isEmpty();
  }

  /** Whether the server would accept the commit for a table in this state. */
  boolean isPossibleOn(@Nullable TableMetadata current) {
    return requirements().stream().allMatch(requirement -> requirement.holdsFor(current));
  }

  /** Whether the commit has an id of its own, which later commits leave in place. */
  boolean leavesMark() {
    return commit.base().isStaged() || addedSnapshots().findAny().isPresent();
  }

  boolean isOvertakenIn(TableMetadata current) {
    return addedSnapshots().findAny().isPresent()
        && current.lastSequenceNumber() > commit.base().metadata().lastSequenceNumber();
  }

  boolean isVisibleIn(@Nullable TableMetadata current) {
    TableMetadata base = commit.base().metadata();
    if (current == null || !Objects.equals(base.uuid(), current.uuid())) {
      return false;
    }
    if (leavesMark()) {
      return commit.base().isStaged()
          || addedSnapshots().anyMatch(id -> current.snapshot(id).isPresent());
    }
    return essence(base.apply(commit.changes())).equals(essence(current));
  }

  private Stream<Long> addedSnapshots() {
    return commit.changes().stream()
        .filter(Change.AddSnapshot.class::isInstance)
        .map(change -> ((Change.AddSnapshot) change).snapshot().id());
  }

  /** The server applies changes to its newest version, so all that they rely on is spelled out. */
  private Set<Requirement> requirements() {
    Table base = commit.base();
    Set<Requirement> requirements = new LinkedHashSet<>(commit.requirements());
    if (!base.isStaged()) {
      requirements.add(new Requirement.CurrentSchemaId(base.metadata().currentSchemaId()));
    }
    if (!changesTable()) {
      requirements.addAll(Requirement.withRefsUnmoved(base.metadata()));
    }
    return requirements;
  }

  /** The server has forgotten a staged table, so its commit describes it from the start. */
  private List<Change> changes() {
    if (!commit.base().isStaged()) {
      return commit.changes();
    }
    TableMetadata staged = commit.base().metadata();
    List<Change> changes = new ArrayList<>();
    for (Change change :
        TableMetadata.creation(
            staged.formatVersion(),
            staged.location(),
            staged.schema(),
            staged.spec(),
            staged.sortOrder(),
            staged.properties())) {
      changes.add(
          change instanceof Change.AssignUuid && staged.uuid() != null
              ? new Change.AssignUuid(staged.uuid())
              : change);
    }
    changes.addAll(commit.changes());
    return changes;
  }

  private static List<Object> essence(TableMetadata table) {
    return List.of(
        table.formatVersion(),
        table.location(),
        table.schema().fields(),
        table.schema().identifierFieldIds(),
        table.spec().fields(),
        table.sortOrder().fields(),
        table.properties(),
        table.refs(),
        table.snapshots().size(),
        table.statistics(),
        table.partitionStatistics());
  }
}
