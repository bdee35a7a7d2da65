# The launcher makes the Linux system calls that Node cannot. The files in this folder are joined into one script.
# It loads no module but `strict`, so the smallest Perl package is enough, and it starts in a few milliseconds.
use strict;

# Perl may run with -t so that it ignores PERL5OPT and PERL5LIB. The warnings that come with -t are of no use here.
$SIG{__WARN__} = sub { };

# What dsh has asked for, as a list of values for each key. src/launcher-script.ts describes the keys.
my %plan;

# The numbers of the system calls, which differ between architectures.
my %call;

my ( $AT_FDCWD, $O_NONBLOCK, $O_CLOEXEC, $O_PATH ) = ( -100, 0x800, 0x80000, 0x200000 );
my ( $AF_UNIX, $AF_INET, $AF_INET6, $SOCK_STREAM ) = ( 1, 2, 10, 1 );
my ( $PR_SET_PDEATHSIG, $PR_SET_DUMPABLE, $PR_SET_CHILD_SUBREAPER, $PR_SET_NO_NEW_PRIVS ) = ( 1, 4, 36, 38 );
my ( $SIGKILL, $SIGCHLD ) = ( 9, 17 );
my ( $POLLIN, $POLLPRI ) = ( 1, 2 );

sub parse_fields {
  my @words = split /\0/, $_[0], -1;
  my %fields;
  while ( my ( $key, $value ) = splice @words, 0, 2 ) { push @{ $fields{$key} }, $value }
  return %fields;
}

sub values_of { return @{ $_[0]{ $_[1] } || [] } }
sub setting   { return scalar( ( values_of( \%plan, $_[0] ) )[0] ) }

sub fail {
  print STDERR "dsh-launcher: $_[0]: $!\n";
  exit 125;
}

# Makes a system call that only reads its arguments. Perl passes a string as a pointer and a number as itself,
# so a number that was read as text needs 0 added to it, and a path must never have been used as a number.
sub sys {
  my ( $name, @arguments ) = @_;
  push @arguments, 0 while @arguments < 6;
  return syscall $call{$name}, @arguments;
}

sub read_file {
  open my $file, '<', $_[0] or return '';
  local $/;
  return scalar <$file>;
}

# Returns the events of each descriptor. A time-out of 0 does not wait, and none waits for ever.
sub poll_for {
  my ( $events, $seconds, @fds ) = @_;
  my $list    = join '', map { pack 'lss', $_, $events, 0 } @fds;
  my $timeout = defined $seconds ? pack( 'qq', $seconds, 0 ) : 0;
  syscall $call{ppoll}, $list, scalar @fds, $timeout, 0, 0;
  return unpack '(x6 s)*', $list;
}

sub is_readable { return ( poll_for( $POLLIN, 0, $_[0] ) )[0] & $POLLIN }

# Blocks these signals, and returns a descriptor from which they can be read instead.
sub signal_fd {
  my $mask = 0;
  $mask |= 1 << ( $_ - 1 ) for @_;
  sys( rt_sigprocmask => 0, pack( 'Q', $mask ), 0, 8 );
  return sys( signalfd4 => -1, pack( 'Q', $mask ), 8, $O_CLOEXEC );
}

sub next_signal {
  my $info = "\0" x 128;
  syscall $call{read}, $_[0], $info, 128;
  return unpack 'L', $info;
}

sub unblock_signals { sys( rt_sigprocmask => 2, pack( 'Q', 0 ), 0, 8 ) }

# Sends text over a Unix socket, with a copy of a descriptor if one is given.
sub send_with_fd {
  my ( $socket, $text, $fd ) = @_;
  my $control = defined $fd ? pack( 'Q l l l x4', 20, 1, 1, $fd ) : '';
  my $vector  = pack 'P Q', $text, length $text;
  my $header  = pack 'Q Q P Q P Q Q', 0, 0, $vector, 1, $control, length $control, 0;
  return sys( sendmsg => $socket, $header, 0x4000 );    # MSG_NOSIGNAL
}

sub receive_fd {
  my ( $text, $control ) = ( "\0" x 8, "\0" x 24 );
  vec( $_, 0, 8 ) = 0 for $text, $control;              # Gives each a buffer of its own for the kernel to fill.
  my $vector = pack 'P Q', $text, length $text;
  my $header = pack 'Q Q P Q P Q Q', 0, 0, $vector, 1, $control, length $control, 0;
  return sys( recvmsg => $_[0], $header, 0 ) > 0 ? unpack( 'x16 l', $control ) : undef;
}

# Descriptor 3 is the channel of Node's child_process. A message is a line of JSON, and can carry a socket or a pipe.
my $CHANNEL = 3;

sub tell_dsh {
  my ( $fields, $type, $fd ) = @_;
  my $message = $type ? qq({"cmd":"NODE_HANDLE","type":"$type","msg":{$fields}}) : "{$fields}";
  send_with_fd( $CHANNEL, "$message\n", $fd );
}

my ( $unread, $stdin_ended ) = ( '', 0 );

# Waits until stdin or one of these descriptors can be read, and returns the whole lines that came on stdin.
# Node acknowledges each descriptor on the channel. That is read in passing, since waking for it would slow dsh down.
sub next_requests {
  my @watched = ( $stdin_ended ? -1 : 0, @_ );
  my $list    = join '', pack( 'lss', $CHANNEL, 0, 0 ), map { pack 'lss', $_, $POLLIN, 0 } @watched;
  syscall $call{ppoll}, $list, @watched + 1, 0, 0, 0;
  my ( $dsh_has_gone, $has_input ) = unpack '(x6 s)*', $list;
  exit 0 if $dsh_has_gone;
  sys( read => $CHANNEL, "\0" x 4096, 4096 ) if is_readable($CHANNEL);
  $stdin_ended = 1 if $has_input && !sysread STDIN, $unread, 4096, length $unread;
  my @lines;
  push @lines, $1 while $unread =~ s/\A(.*)\n//;
  return @lines;
}
