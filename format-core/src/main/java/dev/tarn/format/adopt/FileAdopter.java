package dev.tarn.format.adopt;

import dev.tarn.format.catalog.Table;
import dev.tarn.format.expression.Constant;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.expression.Expressions;
import dev.tarn.format.expression.Operator;
import dev.tarn.format.expression.Term;
import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.partition.PartitionField;
import dev.tarn.format.read.DataFileReader;
import dev.tarn.format.read.Deletes;
import dev.tarn.format.read.FieldHistory;
import dev.tarn.format.read.FileFacts;
import dev.tarn.format.read.FileRequest;
import dev.tarn.format.read.foreign.FileColumn;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.NameMapping;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import dev.tarn.format.settings.FileOrigin;
import dev.tarn.format.write.ColumnMetrics;
import dev.tarn.format.write.TableWriter;
import dev.tarn.format.write.WriteTarget;
import dev.tarn.parquet.read.OldCalendar;
import dev.tarn.parquet.read.ReadCounters;
import dev.tarn.parquet.vector.Batch;
import dev.tarn.parquet.vector.BatchSource;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes one file into a table, on an executor. Adopting reads only its footer, whose statistics are
 * exact where a log's or a catalog's may not be.
 *
 * @param source the columns as the file's source has them, under the table's ids
 * @param mapping the table's name mapping
 * @param areFilesLoose whether no table format vouches for the files' types and NOT NULL columns
 */
public record FileAdopter(
    WriteTarget target, Schema source, NameMapping mapping, boolean areFilesLoose)
    implements Serializable {

  private static final Map<Type, Object> FIRST_IN_BOTH_CALENDARS =
      Map.of(
          Primitive.DATE, OldCalendar.FIRST_COMMON_DAY,
          Primitive.TIMESTAMPTZ, OldCalendar.FIRST_UNMOVED_MICROS);

  /** An adopter of the files of another format's table. */
  public static FileAdopter of(Table table, Schema source) {
    return new FileAdopter(
        WriteTarget.of(table.metadata(), table.storage()),
        source,
        NameMapping.from(table.metadata().properties()).orElse(NameMapping.EMPTY),
        false);
  }

  public Adoption adopt(ForeignFile file) {
    FileFacts facts =
        FileFacts.read(
            target.storage(),
            file.data(),
            source,
            root -> {
              FileRequest request = request(file.data(), file.namesIn(root));
              if (areFilesLoose) {
                FitCheck.checkColumns(source, root, request, mapping);
              }
              return request;
            });
    ContentFile described = facts.file();
    if (described.recordCount() == file.deleted().count()) {
      return Adoption.NOTHING;
    }
    FileColumn root = facts.columns();
    NameMapping byName = file.namesIn(root);
    FileRequest request = request(described, byName);
    if (areFilesLoose) {
      FitCheck.checkRequired(source, request);
    }
    if (file.mustCopy()
        || !ColumnMatch.readsAlike(this, root, byName)
        || (facts.hasOldCalendar() && mayHoldEarlyDates(request))) {
      return Adoption.written(copy(request, file));
    }
    ContentFile adopted =
        described.toBuilder()
            .statistics(new ColumnMetrics(target).trim(described.statistics()))
            .build();
    return new Adoption(List.of(adopted), file.deleted(), root);
  }

  private FileRequest request(ContentFile file, @Nullable NameMapping byName) {
    return new FileRequest(
        target.storage(),
        file,
        0,
        file.sizeBytes(),
        byName == null ? NameMapping.EMPTY : byName,
        byName == null ? FileOrigin.FOREIGN_BY_ID : FileOrigin.FOREIGN_BY_NAME,
        partitionValues(file),
        0);
  }

  private Map<Integer, @Nullable Object> partitionValues(ContentFile file) {
    Map<Integer, @Nullable Object> values = new HashMap<>();
    List<PartitionField> fields = target.spec().fields();
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).isIdentity()) {
        values.put(fields.get(i).sourceId(), file.partition().get(i));
      }
    }
    return values;
  }

  /** Statistics mostly settle this. INT96 has none, so such a column is read. */
  private boolean mayHoldEarlyDates(FileRequest request) {
    List<Expression> early = new ArrayList<>();
    for (Field field : source.allFields()) {
      Object first = FIRST_IN_BOTH_CALENDARS.get(field.type());
      if (first != null && source.isRepeated(field.id())) {
        return true;
      } else if (first != null && !request.isConstant(field)) {
        early.add(Expressions.compare(Term.of(source, field.id()), Operator.LESS, first));
      }
    }
    try (BatchSource batches =
        new DataFileReader(Schema.of(), new FieldHistory(List.of(source)), new ReadCounters())
            .open(request, Expressions.or(early), Deletes.NONE)) {
      return batches.next() != null;
    }
  }

  private List<ContentFile> copy(FileRequest request, ForeignFile file) {
    Deletes deletes =
        file.deleted().isEmpty() ? Deletes.NONE : new Deletes(file.deleted()::mask, List.of());
    try (BatchSource batches = open(request, source, deletes);
        TableWriter writer = new TableWriter(target.withFileNamePrefix(file.copyPrefix()))) {
      for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
        writer.write(batch, file.data().partition());
      }
      return writer.finish();
    }
  }

  static BatchSource open(FileRequest request, Schema columns, Deletes deletes) {
    return new DataFileReader(columns, new FieldHistory(List.of()), new ReadCounters())
        .open(request, Constant.TRUE, deletes);
  }
}
