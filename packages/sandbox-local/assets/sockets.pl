# A mount cannot stop a connection to a socket file, and Landlock cannot tell one address from another. So seccomp
# hands each `connect` to a supervising process. That process copies the address, judges the copy and connects the
# socket itself, which leaves a command no moment in which to swap the address.

my ( $EACCES, $EINVAL, $ENETUNREACH, $ECONNREFUSED ) = ( 13, 22, 101, 111 );
my ( $NOTIF_RECV, $NOTIF_SEND, $NOTIF_ID_VALID, $NOTIF_ADDFD ) = ( 0xc0502100, 0xc0182101, 0x80082102, 0x40182103 );

# The descriptor on which seccomp reports calls.
my $listener;

sub install_supervised_filter {
  my ( $new_listener, $wait_killable ) = ( 8, 32 );
  my $fd = install_filter( setting('filter'), $new_listener | $wait_killable );
  return $fd >= 0 ? $fd : install_filter( setting('filter'), $new_listener );
}

# Without a private network, a file that commands cannot reach says which sockets and ports are the session's.
my ( $permits_file, %permits );

sub is_permitted {
  seek $permits_file, 0, 1;
  while ( my $line = <$permits_file> ) { chomp $line; $permits{$line} = 1 }
  return $permits{ $_[0] };
}

sub is_own_socket { return !$permits_file || is_permitted("socket $_[0]") }

# The listening Unix sockets of this network namespace, from the kernel's sock_diag: [inode, file id, name].
sub unix_listeners {
  socket my $netlink, 16, 3, 4 or return;
  send $netlink, pack( 'L S S L L C x3 L L L Q', 40, 20, 0x301, 0, 0, $AF_UNIX, 1 << 10, 0, 3, 0 ), 0;
  my @found;
  while ( sysread $netlink, my $reply, 65536 ) {
    while ( length $reply ) {
      my ( $length, $type ) = unpack 'L S', $reply;
      return @found if $type != 20;
      my ( $inode, $rest ) = unpack 'x20 L x8 a*', substr $reply, 0, $length, '';
      my %attributes;
      while ( length $rest >= 4 ) {
        my ( $size, $kind ) = unpack 'S S', $rest;
        $attributes{$kind} = substr substr( $rest, 0, ( $size + 3 ) & ~3, '' ), 4, $size - 4;
      }
      push @found, [ $inode, $attributes{1} // '', $attributes{0} // '' ];
    }
  }
  return @found;
}

# A file's inode and device in the form that sock_diag uses. On btrfs and overlayfs, `stat` gives another device.
sub file_id {
  my ($fd)    = @_;
  my $info    = read_file("/proc/self/fdinfo/$fd");
  my ($mount) = $info =~ /^mnt_id:\s*(\d+)/m;
  my $inode   = $info =~ /^ino:\s*(\d+)/m ? $1 : ( stat "/proc/self/fd/$fd" )[1];
  my ( $major, $minor ) = read_file('/proc/self/mountinfo') =~ /^$mount \d+ (\d+):(\d+)/m;
  return pack 'L L', $inode & 0xffffffff, $major << 20 | $minor;
}

# Each judge returns an error number, or 0 and the address to use.
sub judge_unix {
  my ( $job, $address ) = @_;
  my $name = substr $address, 2;
  if ( $name =~ /\A\0/ ) {
    my $is_own = !$permits_file || grep { $_->[2] eq $name && is_own_socket( $_->[0] ) } unix_listeners();
    return $is_own ? ( 0, $address ) : $ECONNREFUSED;
  }
  my $path = unpack 'Z*', $name;
  $path =~ s{\A/proc/self/}{/proc/$job->{thread}/};
  $path = "/proc/$job->{thread}/cwd/$path" if $path !~ m{\A/};
  my $fd = sys( openat => $AT_FDCWD, $path, $O_PATH );
  return $! + 0 if $fd < 0;
  push @{ $job->{opened} }, $fd;
  my $is_own = index( readlink("/proc/self/fd/$fd"), setting('temp') . '/' ) == 0 || do {
    my $id = file_id($fd);
    grep { $_->[1] eq $id && is_own_socket( $_->[0] ) } unix_listeners();
  };
  return $is_own ? ( 0, pack 'S Z*', $AF_UNIX, "/proc/self/fd/$fd" ) : $ECONNREFUSED;
}

# The address itself if it is on the loopback, the loopback if it means "any address", and otherwise nothing.
sub on_loopback {
  my ($address) = @_;
  my ( $offset, $size ) = unpack( 'S', $address ) == $AF_INET ? ( 4, 4 ) : ( 8, 16 );
  return if length $address < $offset + $size;
  my $host = substr $address, $offset, $size;
  return $address if $host =~ /\A(?:(?:\0{10}\xff\xff)?\x7f...|\0{15}\x01)\z/s;
  return if $host !~ /\A(?:\0{10}\xff\xff)?\0+\z/;
  # An IPv6 socket on "any address" serves IPv4 too, and 127.0.0.1 is what most clients try.
  substr( $address, $offset, $size ) = ( $size == 16 ? "\0" x 10 . "\xff\xff" : '' ) . "\x7f\0\0\x01";
  return $address;
}

sub judge_internet {
  my ( $job, $address ) = @_;
  return ( 0, $address ) if !$permits_file;
  $address = on_loopback($address) // return $ENETUNREACH;
  my $port = unpack 'x2 n', $address;
  my ($tag) = read_file("/proc/$job->{thread}/limits") =~ /^Max file locks +\S+ +(\d+)/m;
  return ( 0, $address ) if is_permitted("port $tag $port");
  my $hex     = sprintf '%04X', $port;
  my @servers = ( read_file('/proc/net/tcp') . read_file('/proc/net/tcp6') ) =~ /^ *\d+: \w+:$hex \S+ 0A(?: +\S+){5} +(\d+)/mg;
  return @servers && !grep( { !is_own_socket($_) } @servers ) ? ( 0, $address ) : $ECONNREFUSED;
}

sub read_address {
  my ($job) = @_;
  my ( undef, $pointer, $length ) = @{ $job->{arguments} };
  $length &= 0xffffffff;
  return if $length < 2 || $length > 128;
  open my $memory, '<', "/proc/$job->{thread}/mem" or return;
  sysseek $memory, $pointer, 0;
  sysread $memory, my $address, $length;
  return length $address == $length ? $address : ();
}

# A copy of the caller's socket, or nothing where that is forbidden, as under Docker's default seccomp profile.
sub copy_socket {
  my ($job)     = @_;
  my ($process) = read_file("/proc/$job->{thread}/status") =~ /^Tgid:\s*(\d+)/m;
  my $pidfd     = sys( pidfd_open => $process + 0, 0 );
  my $socket    = sys( pidfd_getfd => $pidfd, $job->{fd}, 0 );
  push @{ $job->{opened} }, grep { $_ >= 0 } $pidfd, $socket;
  return $socket >= 0 ? $socket : undef;
}

# Where the socket cannot be copied, a new one takes its place in the caller.
sub replace_socket {
  my ( $job, $family ) = @_;
  my $flags  = oct( ( read_file("/proc/$job->{thread}/fdinfo/$job->{fd}") =~ /^flags:\s*(\d+)/m )[0] );
  my $socket = sys( socket => $family, $SOCK_STREAM | $flags & $O_NONBLOCK, 0 );
  push @{ $job->{opened} }, $socket;
  sys( setsockopt => $socket, 1, 2, pack( 'l', 1 ), 4 );    # SO_REUSEADDR
  sys( ioctl => $listener, $NOTIF_ADDFD, pack( 'Q L4', $job->{id}, 1, $socket, $job->{fd}, $flags & $O_CLOEXEC ) );
  return $socket;
}

sub answer {
  my ( $job, $error, $run_as_it_is ) = @_;
  sys( ioctl => $listener, $NOTIF_SEND, pack( 'Q q l L', $job->{id}, 0, -$error, $run_as_it_is ? 1 : 0 ) );
}

sub answer_with_call {
  my ( $job, @system_call ) = @_;
  answer( $job, sys(@system_call) < 0 ? $! + 0 : 0 );
}

sub handle_connect {
  my ($job)   = @_;
  my $wanted  = read_address($job) // return answer( $job, $EACCES );
  my $family  = unpack 'S', $wanted;
  my ( $error, $address ) =
      $family == $AF_UNIX                         ? judge_unix( $job, $wanted )
    : $family == $AF_INET || $family == $AF_INET6 ? judge_internet( $job, $wanted )
    :                                               ( 0, $wanted );
  return answer( $job, $error ) if $error;
  my $socket = copy_socket($job) // replace_socket( $job, $family );
  # If the caller has died, its process id may be another's by now.
  return if sys( ioctl => $listener, $NOTIF_ID_VALID, pack( 'Q', $job->{id} ) ) < 0;
  my @connect = ( connect => $socket, $address, length $address );
  return answer_with_call( $job, @connect ) if sys( fcntl => $socket, 3 ) & $O_NONBLOCK;
  # A connection that waits must not hold up the others.
  my $pid = fork // return answer( $job, $! + 0 );
  return if $pid;
  answer_with_call( $job, @connect );
  exit 0;
}

# Without a private network, a server is kept to the loopback, so that other machines cannot call in.
sub handle_bind {
  my ($job)  = @_;
  my $wanted = read_address($job) // return answer( $job, $EINVAL );
  my $family = unpack 'S', $wanted;
  return answer( $job, 0, 1 ) if $family != $AF_INET && $family != $AF_INET6;
  my $address = on_loopback($wanted) // return answer( $job, $EACCES );
  my $socket  = copy_socket($job)    // replace_socket( $job, $family );
  my ( $ipv6_only, $size ) = ( pack( 'l', 0 ), pack( 'l', 4 ) );
  syscall $call{getsockopt}, $socket, 41, 26, $ipv6_only, $size;
  substr( $address, 8, 16 ) = "\0" x 15 . "\x01" if $address ne $wanted && unpack 'l', $ipv6_only;
  answer_with_call( $job, bind => $socket, $address, length $address );
}

sub handle_listen {
  my ($job) = @_;
  if ( !$permits_file ) {
    answer( $job, 0, 1 );
    # This tells dsh to look for a new server to open to the user's browser.
    syswrite STDOUT, "\n" if setting('mode') eq 'serve';
    return;
  }
  my ($inode) = readlink("/proc/$job->{thread}/fd/$job->{fd}") =~ /\Asocket:\[(\d+)\]\z/;
  if ( $inode && open my $file, '>>', setting('permits') ) { print $file "socket $inode\n" }
  my $socket = copy_socket($job) // return answer( $job, 0, 1 );
  my ( $address, $size ) = ( "\0" x 128, pack 'l', 128 );
  syscall $call{getsockname}, $socket, $address, $size;
  my $is_local = unpack( 'S', $address ) == $AF_UNIX || ( on_loopback($address) // '' ) eq $address;
  return answer( $job, $EACCES ) if !$is_local;
  answer_with_call( $job, listen => $socket, $job->{arguments}[1] & 0x7fffffff );
}

sub handle_next_call {
  my $notice = "\0" x 80;
  return if syscall( $call{ioctl}, $listener, $NOTIF_RECV, $notice ) < 0;
  my ( $id, $thread, $number, @arguments ) = unpack 'Q L x4 l x12 Q3', $notice;
  my $job = { id => $id, thread => "$thread", fd => $arguments[0] & 0x7fffffff, arguments => \@arguments, opened => [] };
  $number == $call{connect} ? handle_connect($job) : $number == $call{bind} ? handle_bind($job) : handle_listen($job);
  sys( close => $_ ) for @{ $job->{opened} };
}

# Answers calls until no process is left to make one. Signals are passed on to the first process.
sub supervise {
  my ( $first, $signals ) = @_;
  while (1) {
    my ( $calls, $signalled ) = poll_for( $POLLIN, undef, $listener, $signals );
    handle_next_call() if $calls & $POLLIN;
    exit 0             if $calls && !( $calls & $POLLIN ) && !$first;
    next               if !$signalled;
    my $signal = next_signal($signals);
    kill $signal, $first if $first && $signal != $SIGCHLD;
    while ( ( my $pid = waitpid -1, 1 ) > 0 ) {
      next if $pid != $first;
      $first = 0;
      if ( setting('mode') eq 'serve' ) { tell_dsh('"ended":true'); next }
      # The caller waits for this process, so a copy of it serves whatever the command has left running.
      exit( $? & 127 ? 128 + ( $? & 127 ) : $? >> 8 ) if ( poll_for( $POLLIN, 0, $listener ) )[0] & ~$POLLIN or fork // 1;
      sys( close => $_ ) for 0 .. 2;
    }
  }
}

# Returns in a child whose sockets are supervised. The parent stays behind as the supervisor: Yama lets a process
# read the memory of its descendants only, so it also adopts their orphans.
sub guard_sockets {
  return if !setting('filter');
  if ( !setting('supervised') ) {
    install_filter( setting('filter'), 0 ) == 0 or fail('cannot install a seccomp filter');
    return;
  }
  socketpair my $parent_end, my $child_end, $AF_UNIX, $SOCK_STREAM, 0 or fail('cannot create a socket pair');
  sys( prctl => $PR_SET_CHILD_SUBREAPER, 1 );
  my $signals = signal_fd( 1, 2, 3, 15, $SIGCHLD );
  my $first   = fork // fail('cannot fork');
  if ( !$first ) {
    sys( prctl => $PR_SET_PDEATHSIG, $SIGKILL );
    unblock_signals();
    my $fd = install_supervised_filter();
    $fd >= 0 or fail('cannot install a seccomp filter');
    send_with_fd( fileno $child_end, 'fd', $fd );
    sys( close => $_ ) for $fd, $signals;
    return;
  }
  close $child_end;
  sys( close => 0 );
  $listener = receive_fd( fileno $parent_end ) // exit 125;
  if ( my $path = setting('permits') ) { open $permits_file, '<', $path or fail("cannot open $path") }
  $SIG{PIPE} = 'IGNORE';
  supervise( $first, $signals );
}
