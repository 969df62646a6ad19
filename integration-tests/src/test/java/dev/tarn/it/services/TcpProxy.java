package dev.tarn.it.services;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Stands before a server, to record requests and to lose or change what passes. */
public final class TcpProxy implements AutoCloseable {
  private static final Pattern REQUEST_LINE = Pattern.compile("(GET|PUT|HEAD|POST|DELETE) \\S+");

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private volatile Function<String, Fate> fates = request -> Fate.PASS;
  private volatile UnaryOperator<String> replyEditor = UnaryOperator.identity();

  /** What becomes of a request. */
  public enum Fate {
    PASS,
    LOSE_REQUEST,
    LOSE_REPLY
  }

  public TcpProxy(int serverPort) throws IOException {
    background(
        () -> {
          while (!listener.isClosed()) {
            relay(listener.accept(), new Socket(Server.HOST, serverPort));
          }
        });
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Decides for each piece that a client sends; its bytes are given as Latin-1 text. */
  public void decide(Function<String, Fate> decision) {
    fates = decision;
  }

  public void editReplies(UnaryOperator<String> editor) {
    replyEditor = editor;
  }

  /** The method and path of each HTTP request since the last call. */
  public List<String> takeRequests() {
    List<String> taken = List.copyOf(requests);
    requests.clear();
    return taken;
  }

  /** Cuts every open connection, as a restart of the server would. */
  public void cutConnections() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cutConnections();
  }

  private void relay(Socket client, Socket server) throws IOException {
    client.setTcpNoDelay(true);
    server.setTcpNoDelay(true);
    sockets.addAll(List.of(client, server));
    AtomicBoolean losingReply = new AtomicBoolean();
    pump(
        client,
        server,
        request -> {
          Matcher line = REQUEST_LINE.matcher(request);
          if (line.lookingAt()) {
            requests.add(line.group());
          }
          Fate fate = fates.apply(request);
          losingReply.compareAndSet(false, fate == Fate.LOSE_REPLY);
          return fate == Fate.LOSE_REQUEST ? null : request;
        });
    pump(
        server,
        client,
        reply ->
            losingReply.get() && !reply.startsWith("HTTP/1.1 100")
                ? null
                : replyEditor.apply(reply));
  }

  /** Copies until either side ends or {@code edit} answers null, and then closes both. */
  private static void pump(Socket from, Socket to, UnaryOperator<String> edit) {
    background(
        () -> {
          try (from;
              to) {
            byte[] buffer = new byte[1 << 16];
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
              String edited = edit.apply(new String(buffer, 0, count, ISO_8859_1));
              if (edited == null) {
                return;
              }
              to.getOutputStream().write(edited.getBytes(ISO_8859_1));
            }
          }
        });
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void background(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException ignored) {
                // A socket was closed, which is how every task ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
