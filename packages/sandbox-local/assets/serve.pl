# Starts a session's commands. The launcher is already inside the sandbox, so a command costs one fork, and that is
# done ahead of time. Only dsh holds the other ends of its descriptors, and no command may trace it.

sub read_exactly {
  my ( $handle, $length ) = @_;
  my $bytes = '';
  while ( length $bytes < $length ) { sysread $handle, $bytes, $length - length $bytes, length $bytes or exit 0 }
  return $bytes;
}

# The kernel drops a mount when its file is replaced from outside, as `git config` in the user's terminal does.
sub watch_mounts {
  return -1 if !setting('watch-mounts');
  return sys( openat => $AT_FDCWD, '/proc/self/mountinfo', $O_CLOEXEC );
}

sub mounts_changed { return ( poll_for( $POLLPRI, 0, $_[0] ) )[0] & $POLLPRI }

sub give_up {
  tell_dsh( qq("tag":$_[0],"failure":"$_[1]","errno":) . ( $! + 0 ) );
  exit 125;
}

# Like `exec`, for variables that are each ended by a NUL. Filling %ENV would cost more than the rest of the launch.
sub run_program {
  my ( $argv, $variables, $path ) = @_;
  my @variables = split /\0/, $variables;
  my ( $program, $arguments, $environment ) = ( $argv->[0], pack( 'p*', @$argv, undef ), pack( 'p*', @variables, undef ) );
  for my $file ( $program =~ m{/} ? $program : map { ( $_ ne '' ? $_ : '.' ) . "/$program" } split /:/, $path, -1 ) {
    syscall $call{execve}, $file, $arguments, $environment;
  }
}

# Hands dsh the three streams, waits for a request on the first, and turns into the program that it names.
sub become_command {
  my ( $tag, $mounts, $is_stale, $to_launcher ) = @_;
  sys( prctl => $PR_SET_PDEATHSIG, $SIGKILL );
  sys('setsid');
  take_tag($tag);
  socketpair my $input, my $input_for_dsh, $AF_UNIX, $SOCK_STREAM, 0 or give_up( $tag, 'streams' );
  pipe my $output_for_dsh, my $output or give_up( $tag, 'streams' );
  pipe my $errors_for_dsh, my $errors or give_up( $tag, 'streams' );
  for my $stream ( $input_for_dsh, $output_for_dsh, $errors_for_dsh ) {
    fcntl $stream, 4, $O_NONBLOCK;
    tell_dsh( qq("tag":$tag,"pid":$$), 'net.Socket', fileno $stream );
    close $stream;
  }
  sys( dup3 => fileno $output, 1, 0 );
  sys( dup3 => fileno $errors, 2, 0 );

  # Whatever can be done before the request comes is no part of a command's time.
  my $nothing = sys( openat => $AT_FDCWD, '/dev/null', $O_CLOEXEC );
  unblock_signals();
  $SIG{FPE} = 'DEFAULT';    # Perl ignores this signal, and a program would inherit that.

  my ( $fields, $variables ) = map { read_exactly( $input, $_ ) } unpack 'N2', read_exactly( $input, 8 );
  my %request = parse_fields($fields);
  syswrite $to_launcher, "$_\n" for values_of( \%request, 'next' );
  give_up( $tag, 'stale' ) if $is_stale || mounts_changed($mounts);
  sys( dup3 => $request{stdin} ? fileno $input : $nothing, 0, 0 );
  restrict_files( \%request );
  chdir $request{cwd}[0] or give_up( $tag, 'cwd' );
  sys( prctl => $PR_SET_PDEATHSIG, 0 );
  tell_dsh(qq("tag":$tag,"started":true)) if $request{stdin};
  run_program( $request{argv}, $variables, $request{path}[0] // '/bin:/usr/bin' );
  give_up( $tag, 'exec' );
}

# Each line on stdin is the tag for one more waiting process. A request can bring the next tag too, which saves dsh a
# write. Once stdin ends, the running commands are seen out.
sub serve {
  sys( fcntl => $CHANNEL, 2, 1 );    # FD_CLOEXEC
  my ( $signals, $mounts, $is_stale, %tags ) = ( signal_fd($SIGCHLD), watch_mounts(), 0 );
  pipe my $from_commands, my $to_launcher or fail('cannot create a pipe');
  while ( !$stdin_ended || %tags ) {
    my @wanted = next_requests( $signals, fileno $from_commands );
    next_signal($signals) if is_readable($signals);
    if ( is_readable( fileno $from_commands ) ) {
      sysread $from_commands, my $lines, 65536;
      push @wanted, split /\n/, $lines;
    }
    for my $tag (@wanted) {
      # A change is reported once to each reader, so the child gets a reader of its own.
      my $mounts_from_now = watch_mounts();
      $is_stale ||= mounts_changed($mounts);
      my $pid = fork;
      if    ( !defined $pid ) { tell_dsh( qq("tag":$tag,"failure":"fork","errno":) . ( $! + 0 ) ) }
      elsif ($pid)            { $tags{$pid} = $tag }
      else                    { become_command( $tag, $mounts_from_now, $is_stale, $to_launcher ) }
      sys( close => $mounts_from_now );
    }
    while ( ( my $pid = waitpid -1, 1 ) > 0 ) {
      my $tag = delete $tags{$pid} // next;
      tell_dsh(qq("tag":$tag,"status":$?));
    }
  }
}
