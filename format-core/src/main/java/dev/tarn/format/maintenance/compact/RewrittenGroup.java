package dev.tarn.format.maintenance.compact;

import dev.tarn.format.manifest.ContentFile;
import dev.tarn.format.scan.ScanTask;
import java.util.List;

/** A group, and the files that are to replace it. */
public record RewrittenGroup(FileGroup group, List<NewFiles> outputs) {
  public List<ContentFile> oldFiles() {
    return group.inputs().stream().map(ScanTask::file).toList();
  }

  public List<ContentFile> newFiles() {
    return outputs.stream().flatMap(output -> output.files().stream()).toList();
  }
}
