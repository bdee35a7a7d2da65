# Prints what this kernel, and any container around us, lets the launcher do.
sub probe {
  drop_privileges();
  my $abi = landlock_abi();
  # Asked about no mount at all, a kernel that has the call complains of the arguments or of the permission.
  my $mounts     = sys( mount_setattr => -1, '', 0, 0, 0 ) < 0 && $! != 38;
  my $tags       = sys( prlimit64 => 0, 10, pack( 'QQ', 2**48, 2**48 ), 0 ) == 0;
  my $supervised = do {
    $listener = install_supervised_filter();
    # ENOENT: the kernel can hand a caller a descriptor, and only lacks the call that this names.
    $listener >= 0 && sys( ioctl => $listener, $NOTIF_ADDFD, pack( 'Q L4', 0, 0, 1, 0, 0 ) ) < 0 && $! == 2;
  };
  install_filter( setting('tag-filter'), 0 ) == 0 or fail('cannot install a seccomp filter');
  printf '{"landlockAbi":%d,"mounts":%s,"tags":%s,"supervised":%s}', $abi, map { $_ ? 'true' : 'false' } $mounts, $tags, $supervised;
}

# The script is on descriptor 7 and the plan on 8, since the sandbox hides the folder that holds them.
{
  open my $file, '<&=', 8 or fail('cannot read the plan');
  local $/;
  %plan = parse_fields( scalar <$file> );
  %call = map { my ( $name, $number ) = split /=/; $name, $number + 0 } values_of( \%plan, 'call' );
}
my ( $mode, @command ) = ( setting('mode'), @ARGV );
delete $ENV{PERL_BADLANG};
$0 = 'dsh-launcher';

# What dsh inherited from its own parent must not reach the commands. The caller of a single command may give it more
# streams on purpose. Those have low numbers, and Node already keeps inherited descriptors below 16 from its children.
if ( $mode eq 'serve' || $mode eq 'exec' ) {
  opendir my $folder, '/proc/self/fd' or fail('cannot list the open descriptors');
  my @inherited = grep { $_ > ( $mode eq 'serve' ? $CHANNEL : 15 ) } readdir $folder;
  closedir $folder;
  sys( close => $_ + 0 ) for @inherited;
}

if    ( $mode eq 'probe' )  { probe() }
elsif ( $mode eq 'bridge' ) { bridge() }
else {
  mount_protected_paths();
  drop_privileges();
  sys( prctl => $PR_SET_DUMPABLE, 0 );
  guard_sockets();
  isolate_from_other_processes();
  if ( $mode eq 'serve' ) { serve(); exit 0 }
  take_tag( setting('tag') ) if setting('tag');
  restrict_files( \%plan );
  exec { $command[0] } @command or fail("cannot run $command[0]");
}
