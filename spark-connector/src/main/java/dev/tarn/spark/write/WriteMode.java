package dev.tarn.spark.write;

import dev.tarn.format.commit.FileChange;
import dev.tarn.format.expression.Expression;
import dev.tarn.format.manifest.ContentFile;
import java.util.List;

/** What becomes of the rows that a table already has. */
sealed interface WriteMode {
  /** The statement's kind, for the snapshot's summary. */
  String statementKind();

  /** The change that adds {@code files}. */
  FileChange.Builder change(Overwrites overwrites, List<ContentFile> files);

  /** They all stay. */
  record Append() implements WriteMode {
    @Override
    public String statementKind() {
      return "INSERT";
    }

    @Override
    public FileChange.Builder change(Overwrites overwrites, List<ContentFile> files) {
      return FileChange.builder(FileChange.Intent.APPEND).add(files);
    }
  }

  /** Exactly those that match a filter go. */
  record ReplaceMatching(Expression filter) implements WriteMode {
    @Override
    public String statementKind() {
      return "INSERT OVERWRITE";
    }

    @Override
    public FileChange.Builder change(Overwrites overwrites, List<ContentFile> files) {
      return overwrites.replaceMatching(filter, files);
    }
  }

  /** Those in the partitions of the new files go. */
  record ReplacePartitions() implements WriteMode {
    @Override
    public String statementKind() {
      return "INSERT OVERWRITE";
    }

    @Override
    public FileChange.Builder change(Overwrites overwrites, List<ContentFile> files) {
      return overwrites.replacePartitions(files);
    }
  }
}
