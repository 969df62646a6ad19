package dev.tarn.it.differential;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Statements that define, evolve and maintain the table. One that cannot apply does nothing. */
record TableChanges(Subject table, Dice dice) {
  /** Few, so that the name of a dropped or renamed field soon comes back. */
  private static final List<String> NAMES = List.of("a", "b", "c0", "c1", "c2", "c3", "c4");

  void create() {
    String fields =
        Stream.generate(this::newPartitionField)
            .limit(dice.between(0, 2))
            .flatMap(Optional::stream)
            .collect(joining(", "));
    table.run(
        """
        CREATE TABLE t (%s) USING iceberg %s TBLPROPERTIES ('format-version' = '%d', %s, \
        'write.parquet.page-row-limit' = '50', 'write.parquet.row-group-size-bytes' = '%d')\
        """,
        table.model.schema().declarations(" "),
        fields.isEmpty() ? "" : "PARTITIONED BY (" + fields + ")",
        table.formatVersion,
        writeModes(),
        dice.pick(List.of(2_000, 100_000_000)));
  }

  void addColumn() {
    List<FieldPath> structs =
        table.model.paths().stream().filter(path -> path.field().kind() == Kind.STRUCT).toList();
    Optional<FieldPath> parent =
        structs.isEmpty() || dice.oneIn(2) ? Optional.empty() : Optional.of(dice.pick(structs));
    int parentId = parent.map(path -> path.field().id()).orElse(Model.ROW_ID);
    freeName(parentId)
        .ifPresent(
            name -> {
              Column added = Column.random(dice, name, parent.isEmpty() ? 0 : 2);
              String prefix = parent.map(path -> path + ".").orElse("");
              table.run("ALTER TABLE t ADD COLUMN %s%s %s", prefix, name, added.type());
              edit(parentId, fields -> Stream.concat(fields.stream(), Stream.of(added)).toList());
            });
  }

  void dropColumn() {
    FieldPath path = dice.pick(table.model.paths());
    List<Integer> ids =
        Stream.concat(Stream.of(path), path.field().paths().stream())
            .map(dropped -> dropped.field().id())
            .toList();
    boolean wasInLayout = ids.stream().anyMatch(table.layoutSources::contains);
    if (siblings(path.parentId()).count() == 1
        || ids.stream().anyMatch(table.partitioning::containsKey)
        || (wasInLayout && table.isIcebergsTurn())
        // Version 1 keeps a dropped partition field in its spec.
        || (wasInLayout && table.formatVersion == 1)) {
      return;
    }
    if (wasInLayout) {
      table.run("ALTER TABLE t WRITE UNORDERED");
      table.usableByIceberg = false;
    }
    table.run("ALTER TABLE t DROP COLUMN %s", path);
    edit(path.parentId(), fields -> without(fields, path.field()).toList());
  }

  void renameColumn() {
    FieldPath path = dice.pick(table.model.paths());
    Column field = path.field();
    freeName(path.parentId())
        .ifPresent(
            name -> {
              table.run("ALTER TABLE t RENAME COLUMN %s TO %s", path, name);
              replace(path, new Column(field.id(), name, field.kind(), field.fields()));
            });
  }

  void widenColumn() {
    List<FieldPath> narrow =
        table.model.paths().stream().filter(p -> p.field().kind().widened().isPresent()).toList();
    if (!narrow.isEmpty()) {
      FieldPath path = dice.pick(narrow);
      Kind wider = path.field().kind().widened().orElseThrow();
      table.run("ALTER TABLE t ALTER COLUMN %s TYPE %s", path, wider.sql);
      replace(path, Column.scalar(path.field().id(), path.field().name(), wider));
    }
  }

  void moveColumn() {
    FieldPath path = dice.pick(table.model.paths());
    table.run("ALTER TABLE t ALTER COLUMN %s FIRST", path);
    edit(
        path.parentId(),
        fields -> Stream.concat(Stream.of(path.field()), without(fields, path.field())).toList());
  }

  void changePartitioning() {
    table.partitioningChanged = true;
    if (table.partitioning.size() < 2 && !dice.oneIn(3)) {
      newPartitionField()
          .ifPresent(
              field ->
                  table.run("ALTER TABLE t ADD PARTITION FIELD %s AS p%d", field, dice.newId()));
    } else if (!table.partitioning.isEmpty()) {
      int id = dice.pick(List.copyOf(table.partitioning.keySet()));
      FieldPath source =
          table.model.scalars().stream().filter(p -> p.field().id() == id).findAny().orElseThrow();
      table.run(
          "ALTER TABLE t DROP PARTITION FIELD %s", table.partitioning.remove(id).formatted(source));
    }
  }

  void changeWriteOrder() {
    FieldPath path = dice.pick(table.model.scalars());
    table.layoutSources.add(path.field().id());
    table.run("ALTER TABLE t WRITE ORDERED BY %s %s", path, dice.pick(List.of("ASC", "DESC")));
  }

  void changeWriteModes() {
    if (table.formatVersion < 3 && dice.oneIn(2)) {
      table.run("ALTER TABLE t SET TBLPROPERTIES ('format-version' = '%d')", ++table.formatVersion);
    }
    table.run("ALTER TABLE t SET TBLPROPERTIES (%s)", writeModes());
  }

  void maintain() {
    String name = table.qualifiedName();
    String rewriteAll = "(table => '%s', options => map('rewrite-all', 'true'))";
    switch (dice.between(table.isIcebergsTurn() ? 1 : 0, table.formatVersion == 1 ? 2 : 3)) {
      case 0 -> table.run("CALL lake.system.optimize('%s')", name);
      case 1 -> table.run("CALL lake.system.rewrite_data_files" + rewriteAll, name);
      case 2 -> table.run("CALL lake.system.rewrite_manifests('%s')", name);
      default -> table.run("CALL lake.system.rewrite_position_delete_files" + rewriteAll, name);
    }
  }

  /** Brings back old rows, under today's columns. */
  void travelBack() {
    if (!table.snapshots.isEmpty()) {
      String id = dice.pick(List.copyOf(table.snapshots.keySet()));
      table.run("CALL lake.system.set_current_snapshot('%s', %s)", table.qualifiedName(), id);
      // Rows from before version 3 are numbered afresh by the next commit.
      table.rowIds.clear();
      table.model = table.model.withRows(table.snapshots.get(id).rows().stream());
    }
  }

  /** Deletes every file that the newest snapshots do not need. */
  void cleanUp() {
    table.run(
        "CALL lake.system.expire_snapshots(table => '%s', retain_last => 3, older_than => TIMESTAMP"
            + " '%s')",
        table.qualifiedName(), Instant.now());
    table
        .snapshots
        .keySet()
        .retainAll(
            table.lake.rows("SELECT snapshot_id FROM " + table.qualifiedName() + ".snapshots"));
  }

  private Optional<String> newPartitionField() {
    FieldPath path = dice.pick(table.model.scalars());
    Column source = path.field();
    if (table.partitioning.containsKey(source.id())) {
      return Optional.empty();
    }
    String transform =
        source.equals(Model.KEY) ? "bucket(2, %s)" : dice.pick(source.kind().transforms());
    table.partitioning.put(source.id(), transform);
    table.layoutSources.add(source.id());
    return Optional.of(transform.formatted(path));
  }

  private String writeModes() {
    return Stream.of("delete", "update", "merge")
        .map(
            statement ->
                "'write.%s.mode' = '%s'"
                    .formatted(
                        statement,
                        table.formatVersion == 1 || dice.oneIn(3)
                            ? "copy-on-write"
                            : "merge-on-read"))
        .collect(joining(", "));
  }

  /** A partition field keeps the first name of its column, which no other column may then take. */
  private Optional<String> freeName(int parentId) {
    String name = dice.pick(NAMES);
    boolean taken = siblings(parentId).anyMatch(field -> field.name().equals(name));
    boolean mayNamePartition = table.log.get(0).matches(".*PARTITIONED BY .*\\b" + name + "\\b.*");
    return taken || mayNamePartition ? Optional.empty() : Optional.of(name);
  }

  /** The fields of a struct, or the columns other than the key. */
  private Stream<Column> siblings(int parentId) {
    return table.model.paths().stream().filter(p -> p.parentId() == parentId).map(FieldPath::field);
  }

  private void replace(FieldPath path, Column changed) {
    edit(
        path.parentId(),
        fields -> fields.stream().map(f -> f.id() == changed.id() ? changed : f).toList());
  }

  private void edit(int structId, UnaryOperator<List<Column>> edit) {
    table.model = new Model(table.model.schema().editing(structId, edit), table.model.rows());
  }

  private static Stream<Column> without(List<Column> fields, Column removed) {
    return fields.stream().filter(field -> field.id() != removed.id());
  }
}
