package dev.tarn.format.storage;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;

/** Local files through NIO. Unlike Hadoop's, they are synced and have no checksum files. */
enum LocalStore implements FileStore {
  INSTANCE;

  private static final int WRITE_BUFFER_BYTES = 16 * 1024;

  /** NIO copies a heap buffer through a direct one of equal size, which should stay in cache. */
  private static final int READ_STEP_BYTES = 256 * 1024;

  @Override
  public ReadableFile open(String path, long lengthBytes) throws IOException {
    return new OpenFile(path, lengthBytes, FileChannel.open(toPath(path), READ));
  }

  @Override
  public byte[] read(String path) throws IOException {
    return Files.readAllBytes(toPath(path));
  }

  @Override
  public FileInfo info(String path) throws IOException {
    BasicFileAttributes file = Files.readAttributes(toPath(path), BasicFileAttributes.class);
    return new FileInfo(path, file.size(), file.lastModifiedTime().toMillis(), file.isDirectory());
  }

  @Override
  public OutputStream create(String path) throws IOException {
    Path file = toPath(path);
    return new SyncedOutput(createNew(file), file);
  }

  @Override
  public List<Runnable> writeUnsynced(String path, byte[] content) throws IOException {
    Path file = toPath(path);
    createFolders(folderOf(file));
    Files.write(file, content, CREATE_NEW, WRITE);
    List<Runnable> syncs = new ArrayList<>(Syncs.ofNameIn(folderOf(file)));
    syncs.add(Syncs.ofContent(file));
    return syncs;
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) throws IOException {
    Path file = toPath(path);
    Path temporary = temporaryBeside(file);
    try {
      try (FileChannel channel = createNew(temporary)) {
        Channels.newOutputStream(channel).write(content);
        channel.force(false);
      }
      // A rename would replace an existing file; a hard link refuses to.
      Files.createLink(file, temporary);
    } catch (FileAlreadyExistsException e) {
      return false;
    } finally {
      Files.deleteIfExists(temporary);
    }
    syncNameOf(file);
    return true;
  }

  @Override
  public void overwrite(String path, byte[] content) throws IOException {
    Path file = toPath(path);
    Path temporary = temporaryBeside(file);
    try (FileChannel channel = createNew(temporary)) {
      Channels.newOutputStream(channel).write(content);
    }
    Files.deleteIfExists(hadoopChecksumOf(file));
    Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(String path) throws IOException {
    Path file = toPath(path);
    try {
      // File.delete is one system call where NIO's is two, but only NIO's tells why it failed.
      if (!file.toFile().delete()) {
        Files.deleteIfExists(file);
      }
    } catch (DirectoryNotEmptyException e) {
      return;
    }
    hadoopChecksumOf(file).toFile().delete();
  }

  @Override
  public void createFolder(String folder) throws IOException {
    Path path = toPath(folder);
    if (!Files.isDirectory(path)) {
      Files.createDirectories(path);
      syncNameOf(path);
    }
  }

  @Override
  public List<FileInfo> list(String folder) throws IOException {
    List<FileInfo> children = new ArrayList<>();
    forEachChild(folder, children::add);
    return children;
  }

  @Override
  public void walk(String folder, Consumer<FileInfo> visitor) throws IOException {
    List<String> folders = new ArrayList<>();
    forEachChild(
        folder,
        child -> {
          if (!child.isFolder()) {
            visitor.accept(child);
          } else if (!Files.isSymbolicLink(toPath(child.path()))) {
            folders.add(child.path());
          }
        });
    for (String child : folders) {
      walk(child, visitor);
    }
  }

  private void forEachChild(String folder, Consumer<FileInfo> visitor) throws IOException {
    DirectoryStream<Path> children;
    try {
      children = Files.newDirectoryStream(toPath(folder));
    } catch (NoSuchFileException | NotDirectoryException e) {
      return;
    }
    try (children) {
      for (Path child : children) {
        try {
          visitor.accept(info(Locations.join(folder, child.getFileName().toString())));
        } catch (NoSuchFileException ignored) {
          // Deleted since it was listed.
        }
      }
    }
  }

  private static Path toPath(String location) {
    return Path.of(Locations.path(location)).toAbsolutePath();
  }

  private static Path temporaryBeside(Path file) {
    return file.resolveSibling("." + UUID.randomUUID() + ".tmp");
  }

  /** Hadoop's readers reject a file that disagrees with this sibling, which its writers leave. */
  private static Path hadoopChecksumOf(Path file) {
    return file.resolveSibling("." + file.getFileName() + ".crc");
  }

  private static FileChannel createNew(Path file) throws IOException {
    try {
      return FileChannel.open(file, CREATE_NEW, WRITE);
    } catch (NoSuchFileException e) {
      createFolders(folderOf(file));
      return FileChannel.open(file, CREATE_NEW, WRITE);
    }
  }

  /** Looks first, since NIO finds out that a folder is there by throwing. */
  private static void createFolders(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
  }

  private static void syncNameOf(Path fileOrFolder) {
    Syncs.ofNameIn(folderOf(fileOrFolder)).forEach(Runnable::run);
  }

  private static Path folderOf(Path file) {
    return Objects.requireNonNull(file.getParent(), "the root has no folder");
  }

  private record OpenFile(String path, long lengthBytes, FileChannel channel)
      implements ReadableFile {
    @Override
    public void readFully(long position, ByteBuffer target) throws IOException {
      int limit = target.limit();
      long next = position;
      while (target.position() < limit) {
        if (!target.isDirect()) {
          target.limit(target.position() + Math.min(limit - target.position(), READ_STEP_BYTES));
        }
        int count = channel.read(target, next);
        if (count < 0 && next < lengthBytes) {
          throw StorageErrors.shorterThanRecorded(path, channel.size(), lengthBytes);
        } else if (count < 0) {
          throw new EOFException(path + " ends before offset " + next);
        }
        next += count;
      }
    }

    @Override
    public boolean isRemote() {
      return false;
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }

  private static final class SyncedOutput extends BufferedOutputStream {
    private final FileChannel channel;
    private final Path file;
    private boolean closed;

    SyncedOutput(FileChannel channel, Path file) {
      super(Channels.newOutputStream(channel), WRITE_BUFFER_BYTES);
      this.channel = channel;
      this.file = file;
    }

    @Override
    public void close() throws IOException {
      if (closed) {
        return;
      }
      closed = true;
      try (channel) {
        flush();
        channel.force(false);
      }
      syncNameOf(file);
    }
  }
}
