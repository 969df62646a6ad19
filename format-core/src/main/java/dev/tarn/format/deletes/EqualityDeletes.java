package dev.tarn.format.deletes;

import static java.util.stream.Collectors.groupingBy;

import dev.tarn.format.deletes.DeleteCache.FileId;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.expression.Term;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.manifest.FileContent;
import dev.tarn.format.manifest.Parallel;
import dev.tarn.format.read.DataFileReader;
import dev.tarn.format.read.FieldHistory;
import dev.tarn.format.read.RowTest;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.StructType;
import dev.tarn.format.storage.Storage;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import dev.tarn.parquet.vector.StructVector;
import dev.tarn.parquet.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns equality delete files into tests on batches. Each file is read once in a JVM. */
public final class EqualityDeletes {
  /** Adding a key to a set costs about as much as probing it with this many rows. */
  private static final int PROBES_PER_INSERT = 4;

  private final Storage storage;
  private final List<Term> terms;

  /** The keys, inside whatever structs they lie in, and in the order of {@link #terms}. */
  private final Schema projection;

  private record CacheKey(List<FileId> files, List<Field> columns) {}

  private record Test(List<Term> terms, KeyTable deleted) implements RowTest {
    @Override
    public void test(Function<Term, Vector> columns, int rowCount, byte[] keep) {
      deleted.keepAbsent(terms.stream().map(columns).toList(), rowCount, keep);
    }
  }

  private EqualityDeletes(Storage storage, FieldHistory history, List<Integer> keyIds) {
    this.storage = storage;
    List<Field> columns = List.of();
    for (int id : keyIds) {
      columns = withPath(columns, history.path(id));
    }
    this.projection = Schema.of(columns);
    this.terms = leavesOf(columns).map(Term::of).toList();
  }

  /** The keys may come from different schemas, since one that was dropped still counts. */
  private static List<Field> withPath(List<Field> fields, List<Field> path) {
    Field first = path.get(0);
    List<Field> result = new ArrayList<>(fields);
    int at = new StructType(fields).indexOf(first.id());
    List<Field> inside = at < 0 ? List.of() : result.remove(at).type().fields();
    result.add(
        path.size() == 1
            ? first.withRequired(false)
            : first
                .withRequired(false)
                .withType(new StructType(withPath(inside, path.subList(1, path.size())))));
    return result;
  }

  private static Stream<Field> leavesOf(List<Field> fields) {
    return fields.stream()
        .flatMap(
            field -> field.type().isNested() ? leavesOf(field.type().fields()) : Stream.of(field));
  }

  /** Tests that keep the rows of a data file which its equality deletes leave. */
  public static List<RowTest> load(
      Storage storage, FieldHistory history, ContentFile dataFile, List<ContentFile> deletes) {
    List<RowTest> tests = new ArrayList<>();
    deletes.stream()
        .filter(file -> file.content() == FileContent.EQUALITY_DELETES)
        .collect(groupingBy(EqualityDeletes::keyIds))
        .forEach(
            (ids, files) ->
                tests.addAll(
                    new EqualityDeletes(storage, history, ids)
                        .tests(files, dataFile.recordCount())));
    return tests;
  }

  private static List<Integer> keyIds(ContentFile file) {
    if (file.equalityIds().isEmpty()) {
      throw new TarnException(
          ErrorCode.CORRUPT_FILE,
          "Equality delete file %s names no key column. Roll back the commit that added it."
              .formatted(file.path()));
    }
    return file.equalityIds().stream().sorted().distinct().toList();
  }

  /** A streaming writer leaves many small files, which are cheaper to merge than to probe. */
  private List<RowTest> tests(List<ContentFile> files, long dataRows) {
    List<ContentFile> small = new ArrayList<>();
    List<RowTest> tests = new ArrayList<>();
    for (ContentFile file : files) {
      if (file.recordCount() * PROBES_PER_INSERT < dataRows) {
        small.add(file);
      } else {
        tests.add(new Test(terms, keysOf(List.of(file))));
      }
    }
    if (!small.isEmpty()) {
      tests.add(new Test(terms, keysOf(small)));
    }
    return tests;
  }

  private KeyTable keysOf(List<ContentFile> files) {
    return DeleteCache.get(
        new CacheKey(files.stream().map(FileId::of).toList(), projection.fields()),
        KeyTable.class,
        () -> files.size() == 1 ? read(files.get(0)) : merge(files));
  }

  private KeyTable merge(List<ContentFile> files) {
    KeyTable keys = newTable();
    Parallel.map(files, file -> keysOf(List.of(file))).forEach(keys::addAll);
    return keys.index();
  }

  private KeyTable read(ContentFile file) {
    KeyTable keys = newTable();

    try (BatchSource rows = DataFileReader.open(storage, file, projection)) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        List<Vector> leaves = new ArrayList<>();
        batch.columns().forEach(column -> addLeaves(column, leaves));
        keys.add(leaves, batch.rowCount());
      }
    }
    return keys.index();
  }

  private static void addLeaves(Vector vector, List<Vector> leaves) {
    if (vector instanceof StructVector struct) {
      struct.fields().forEach(field -> addLeaves(field, leaves));
    } else {
      leaves.add(vector);
    }
  }

  private KeyTable newTable() {
    return new KeyTable(terms.stream().map(Term::columnType).toList());
  }
}
