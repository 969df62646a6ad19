package dev.tarn.format.maintenance.compact;

import dev.tarn.format.commit.Committed;
import dev.tarn.format.manifest.ContentFile;
import java.util.List;

/**
 * What a compaction changed.
 *
 * @param skippedFiles inputs that stay as they are, because another commit removed one of their
 *     group
 */
public record CompactionResult(
    int rewrittenFiles,
    long rewrittenBytes,
    int addedFiles,
    long addedBytes,
    int removedDeleteFiles,
    int skippedFiles) {
  public static final CompactionResult NOTHING = new CompactionResult(0, 0, 0, 0, 0, 0);

  /** An estimate of what rewriting these groups would change. */
  public static CompactionResult expectedOf(List<FileGroup> groups, Layout layout) {
    return new CompactionResult(
        FileGroup.fileCount(groups),
        groups.stream().mapToLong(group -> FileGroup.sizeBytes(group.inputs())).sum(),
        groups.stream().mapToInt(group -> layout.fileCount(group.liveBytes())).sum(),
        groups.stream().mapToLong(FileGroup::liveBytes).sum(),
        (int)
            groups.stream()
                .flatMap(group -> group.inputs().stream())
                .flatMap(task -> task.deletes().stream())
                .map(ContentFile::key)
                .distinct()
                .count(),
        0);
  }

  public static CompactionResult skipping(int files) {
    return new CompactionResult(0, 0, 0, 0, 0, files);
  }

  static CompactionResult of(
      List<RewrittenGroup> committed, List<RewrittenGroup> givenUp, Committed commit) {
    List<ContentFile> removed = committed.stream().flatMap(g -> g.oldFiles().stream()).toList();
    List<ContentFile> added = committed.stream().flatMap(g -> g.newFiles().stream()).toList();
    return new CompactionResult(
            removed.size(),
            removed.stream().mapToLong(ContentFile::sizeBytes).sum(),
            added.size(),
            added.stream().mapToLong(ContentFile::sizeBytes).sum(),
            (int) commit.count("removed-delete-files"),
            0)
        .plus(skipping(givenUp.stream().mapToInt(each -> each.group().inputs().size()).sum()));
  }

  public CompactionResult plus(CompactionResult other) {
    return new CompactionResult(
        rewrittenFiles + other.rewrittenFiles,
        rewrittenBytes + other.rewrittenBytes,
        addedFiles + other.addedFiles,
        addedBytes + other.addedBytes,
        removedDeleteFiles + other.removedDeleteFiles,
        skippedFiles + other.skippedFiles);
  }
}
